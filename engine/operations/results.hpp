#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "compute/bench/bench.hpp"
#include "compute/bench/results.hpp"
#include "compute/dynamics/simulation.hpp"
#include "compute/io/apbs_input.hpp"
#include "compute/parallel/worker_group.hpp"
#include "engine/operations/compute_context.hpp"
#include "engine/output/exports.hpp"
#include "engine/output/probe_output.hpp"
#include "engine/settings/camera.hpp"
#include "engine/settings/controls.hpp"

// What the engine's operations return. results_json.hpp gives each the keys that its command prints.
namespace molvolt {

// Every result starts with what the user should know of how it came about, a line each.
struct Noted {
  std::vector<std::string> notes;
};

// This is what some files hold, as they are, with nothing prepared.
struct FileSummary : Noted {
  struct OfStructure {
    Index atoms, residues, frames;
    std::map<std::string, Index> elements;
    std::vector<std::string> assemblies;
    std::optional<double> net_charge;       // if it has charges
    std::optional<Vec3d> centroid, dipole;  // if it has positions; the dipole is about the origin
    std::optional<std::string> dynamics_obstacle;
  };
  struct OfMap {
    Grid grid;
    Vec3d peak;
    double minimum, maximum;  // in the file's unit
    Unit unit;
    std::string model;
  };
  std::optional<OfStructure> structure;
  std::optional<OfMap> map;
};

struct StructureResult : Noted {
  Molecule molecule;
};

struct TableResult : Noted {
  Table table;
};

struct TextResult : Noted {
  std::string text;
};

struct MapResult : Noted {
  PlacedMap placed;
  SolveReport report;
  Backend backend;
};

// This map stays in the memory of the device that made it, apart from all that the engine does later.
struct KeptMap : Noted {
  PlacedMap placed;                     // with no values
  std::shared_ptr<const float> values;  // in the map's unit
  int gpu;                              // the number of the GPU that has them; -1 for the host
  SolveReport report;
  std::optional<Model> model;  // nothing for a file's map
  Backend backend;
  std::string kernel;  // of a sum: its name, or the method's if that is multilevel
};

// This describes a map that has gone to a file.
struct WrittenMap : Noted {
  // It is set where the map is a model's, and not a file's.
  struct Computed {
    Model model;
    std::string description;  // of the model, with its settings
    Backend backend;
  };
  // It is set too where that was summed in slabs, straight into the file.
  struct Slabs {
    std::string kernel;  // its name, or the method's if that is multilevel
    std::vector<WorkerTiming> workers;
    bool had_choice;  // between the direct and the multilevel sum
  };
  Grid grid;
  Unit unit;
  SolveReport report;
  std::optional<Computed> computed;
  std::optional<Slabs> slabs;
  std::string converted_from;  // if it was read from a file
};

struct ProbeReadings : Noted {
  ProbeLayout layout;
  std::vector<ProbeFrame> frames;  // empty if they went to a sink
};

// An analysis result keeps the data of its picture, so that its meshes, its map or its structure can be exported.
struct AnalysisResult : Noted {
  std::shared_ptr<ComputeContext> context;  // in whose memory the data lies
  Document document;
  Settings settings;
  RenderData data;
  PartReader read;
  bool has_cartoon = false;
  SolveReport report;  // empty unless a whole map was solved

  ExportSource source() const { return {document, settings, data, read, has_cartoon}; }
  Unit unit() const { return settings.field.potential.unit; }
};

struct SurfaceResult : AnalysisResult {
  double area;         // Å²
  double patch_level;  // in the result's unit
  Table patches, residues;
  SurfaceTotals totals;  // with the potential in the result's unit
};

struct LinesResult : AnalysisResult {
  Table points;
};

struct HistogramResult : AnalysisResult {
  Table bins;
};

struct ComparisonResult : AnalysisResult {
  std::string other;      // its title
  Similarity similarity;  // NaN on no points; the RMS difference is in the result's unit
};

struct IonsResult : AnalysisResult {
  Table ions;
  double net_charge;  // with them
};

struct AverageResult : Noted {
  PlacedMap mean, deviation;  // under MPI, only the first rank has them
  Index frames;
  SolveReport report;
  std::vector<WorkerTiming> workers;
};

// Energies are in kcal/mol. Of several frames they are the means, and the iterations and seconds are the sums.
struct SolvationResult : Noted {
  double solvation = 0, coulomb = 0;
  double of_salt = 0;                 // the part that the nonlinear equation adds, which no residue has
  std::optional<double> deviation;    // over the frames
  std::optional<double> uncertainty;  // of an extrapolation
  SolveReport report;
  Index frame_count = 0;
  Table frames, residues, spacings;  // the last has what an extrapolation was made from
  std::string model;
  std::vector<WorkerTiming> workers;
};

// Energies are in kcal/mol. Of several frames they are the means.
struct BindingResult : Noted {
  BindingTerms terms;
  double surface_term = 0;                 // of the buried area; it is no part of the total
  std::optional<double> deviation, error;  // over the frames, and of their mean
  std::optional<double> salt_slope;        // of the energy against the logarithm of the salt, in kT
  SolveReport report;
  Table frames, residues, contacts, salts, phs;
  std::string model;
  std::vector<WorkerTiming> workers;
};

struct VariantsResult : Noted {
  Table original, variants;
  double patch_level;  // in the unit
  Unit unit;
  double seconds;  // with the building of the mutants
  std::string model;
};

// Under MPI, only the first rank has it.
struct BatchResult : Noted {
  Table table;
  Table similarity;               // Hodgkin's index of each pair, if that was asked for
  std::string tree;               // in Newick's format
  Index failed = 0, resumed = 0;  // rows
  double seconds = 0;
  std::string model;
  std::vector<WorkerTiming> workers;
};

// Of several frames it has the means.
struct PkaResult : Noted {
  Titration titration;
  Table sites, coupled, curves;
  double ph;                               // that the sites' charges are given at
  std::optional<double> pi, pi_deviation;  // the isoelectric point, if it lies from 0 to 14, and its spread
  Index frame_count;
  double seconds;
};

// Energies are in kJ/mol, as APBS has them. The maps have been written.
struct ApbsResult : Noted {
  struct Calculation {
    ApbsInput::Calculation asked;
    Grid grid;
    std::optional<double> energy;
    std::vector<double> of_atoms;
  };
  std::vector<Calculation> calculations;
  std::vector<ApbsInput::Print> prints;

  double sum_of(const ApbsInput::Print& print) const {
    double sum = 0;
    for (const auto& [calculation, sign] : print.terms) sum += sign * calculations[calculation].energy.value();
    return sum;
  }
};

struct EnergyResult : Noted {
  std::vector<std::pair<const char*, double>> terms;  // those that the system has, and then the total
  std::vector<Vec3d> forces;
};

struct RunResult : Noted {
  Observation end;
  double microseconds_per_step, ns_per_day;  // not finite if no step was taken
  Backend backend;
  std::vector<Vec3d> positions;  // at the end, with any atoms that have no charges where they were
  std::optional<Cell> cell;
};

struct PictureResult : Noted {
  glm::ivec2 size;
  Index film_frames = 0;
};

// This is all that a window needs to start.
struct WindowStart : Noted {
  std::shared_ptr<ComputeContext> context;
  Document document;
  SceneState state;
  std::optional<Camera> camera;  // of a scene
};

struct BenchReport : Noted {
  struct Row {
    Backend backend;
    std::string device;
    std::string kernel;  // its name, or the method's if that is multilevel
    LaunchSettings launch;
    std::string launch_in_words;
    BenchResult measured;
    std::optional<SumTiming> direct;    // beside a multilevel sum
    std::optional<SolveReport> solved;  // of the pb model, which has no method and no evaluations
    PbLaunch pb_launch;
  };
  Index atoms;
  Vec3<Index> shape;
  PotentialSettings potential;
  std::string device;                      // of the chosen kernel
  std::map<Backend, std::string> devices;  // of all that are timed
  std::optional<double> ceiling;           // of the GPU, in roots a second
  std::string gpu;
  std::vector<Row> rows;
};

struct TuneResult : Noted {
  lab::Result search;  // its first trial is the best
  std::string machine;
  double search_seconds;
  bool is_of_step;
};

struct LabResult : Noted {
  lab::Results results;
};

// A diagnosis says whether one thing that molvolt leans on works.
struct Diagnosis {
  std::string subject, found;
  std::string advice;  // empty if all is well
};

}  // namespace molvolt
