#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "compute/parallel/ranks.hpp"
#include "engine/operations/results.hpp"
#include "engine/pipeline/render_data_maker.hpp"
#include "engine/settings/arguments.hpp"
#include "engine/stored/run_output.hpp"
#include "engine/stored/scene_file.hpp"

namespace molvolt {

// The host is the program that uses an engine. Any of these may be left empty.
struct Host {
  // It hears each note as soon as that is known, before the long work that it may be about.
  std::function<void(const std::string&)> note;
  // It is called as an activity such as "summing" begins. If what it returns says to stop, the operation throws
  // Cancelled; a run of dynamics stops as if interrupted.
  std::function<Progress(const char* activity)> progress;
  Graphics graphics;
  Ranks* ranks = nullptr;  // under MPI; then only the first rank gets results
};

// These say where to probe, beside any probes that a scene has.
struct ProbeSites {
  std::vector<Vec3d> points;
  std::vector<std::string> atoms;                          // selections, with a probe on each of their atoms
  std::vector<std::pair<std::string, std::string>> bonds;  // selections of one atom each
  bool wants_shares = false;                               // of each residue
};

// A probe sink takes frames as they are read, so that memory does not grow with their number.
struct ProbeSink {
  std::function<TaskOutput(const ProbeLayout&, const ProbeFrame&)> encode;  // on the worker that read the frame
  std::function<void(const TaskOutput&)> collect;                           // in the frames' order
};

// A run's hooks let the host catch an interrupt from the moment when stopping would lose something.
struct RunHooks {
  std::function<void()> on_start = [] {};
  std::function<bool()> is_interrupted = [] { return false; };
};

// This is one picture for the host to draw, alone or of a film.
struct PictureToDraw {
  const Document& document;
  const Settings& settings;
  std::span<const RenderData> sides;
  // Writes a side's buffers. It is empty if they are as for the last picture.
  std::function<void(int side, const RenderMemory&)> write;
  Device& device;
  bool allow_interop;
  Camera camera;
  FigureSettings figure;
  std::optional<float> type_scale;  // a scene's, at its own size
  double frames_per_second;
  Index number;  // from 1 in a film; else 0
};

// These are what a batch writes. Any may be left empty.
struct BatchFiles {
  std::filesystem::path table;           // without it, a run cannot be resumed
  std::filesystem::path similarity;      // the tree goes beside it, as .nwk
  std::filesystem::path maps, pictures;  // folders
  std::string map_format = "dx";
  // The host draws the picture that `render` would, of these files and with these arguments.
  std::function<void(const std::vector<std::filesystem::path>&, const Arguments&, const std::filesystem::path& picture)>
      draw;
};

struct EngineState;

// This is all that an engine has open. A host that holds several molecules gives the engine one of these at a time.
struct Opened {
  Document document;
  std::optional<Scene> scene;  // that the document came from
};

// The engine is all that a user can do, with no window and no printing. It holds the open entries, and keeps its
// devices and solvers from one operation to the next. The commands, the window and the library all go through it.
//
// Each operation takes its settings as arguments, which are laid over the defaults or over an open scene's settings. It
// works on the first entry, or on the one that the argument "entry" names. An argument that has no effect gets a note.
// One thread at a time may use an engine.
class Engine {
 public:
  using Paths = std::vector<std::filesystem::path>;

  explicit Engine(Host host = {});
  ~Engine();

  // Opens a scene, or the files of one entry, in place of all that was open. With no files it opens a sample. The
  // argument "frame" keeps only that frame, unless all are to be kept.
  Noted open(const Paths& files, const Arguments& arguments = {}, bool keeps_all_frames = false);
  // The same, and sooner, if nothing but a map will be made.
  Noted open_for_map(const Paths& files, const Arguments& arguments);
  // The same for atoms that a program has made, which are treated as a file's would be.
  Noted open_atoms(std::shared_ptr<const Structure> atoms, const Arguments& arguments = {});
  // Opens the same files or atoms in another way. At another pH the molecule is not titrated again.
  Noted reopen(const Arguments& arguments);
  Noted note_unused_input(const Arguments& arguments);  // for a host that gives later operations other arguments
  // Each adds an entry, and returns its number.
  Index add(const Paths& files, const Arguments& arguments = {});
  Index add_structure(Structure structure);
  const Document& document() const;
  Opened opened() const;
  void use(Opened opened);
  void forget_solutions();  // and frees their memory; the devices stay open

  void note(Noted& result, const std::string& words) const;  // which the host hears too

  FileSummary inspect(const Paths& files, const Arguments& arguments = {});  // without opening them
  TableResult select(const std::string& selection, const Arguments& arguments = {});
  StructureResult prepared(const Arguments& arguments = {});  // an entry that was prepared as it opened
  TextResult methods(const Arguments& arguments = {});

  MapResult map(const Arguments& arguments = {});
  KeptMap keep_map(const Arguments& arguments = {});
  // A sum over pairs goes to the file in slabs, so it may be larger than memory, and be shared among devices.
  WrittenMap write_map(const std::filesystem::path& path, const Arguments& arguments = {});
  AverageResult average(const Arguments& arguments = {});

  ProbeReadings probe(const ProbeSites& sites, const Arguments& arguments = {}, const ProbeSink& sink = {});
  SurfaceResult surface(const Arguments& arguments = {}, bool is_for_mesh = false);
  LinesResult lines(const Arguments& arguments = {});
  HistogramResult histogram(const Arguments& arguments = {});
  ComparisonResult compare(const Arguments& arguments = {});
  IonsResult ions(const Arguments& arguments = {});
  SolvationResult solvation(const Arguments& arguments = {});  // of every frame, unless one is named
  BindingResult binding(const Arguments& arguments = {});      // likewise
  PkaResult pka(const Arguments& arguments = {});              // likewise
  VariantsResult scan(const Arguments& arguments = {});
  // A row for each structure of these folders, patterns and lists. It needs no entry, and changes none.
  BatchResult batch(const Paths& sources, const BatchFiles& files, const Arguments& arguments = {});
  // It needs no entry. `kept` is a file that the caller will write, which must be none of the inputs.
  ApbsResult run_apbs(const std::filesystem::path& input, const Arguments& arguments = {},
                      const std::filesystem::path& kept = {});

  EnergyResult energy(const Arguments& arguments = {});
  RunResult run_dynamics(const RunFiles& files, const Arguments& arguments = {}, const RunHooks& hooks = {});

  // `budget` says how large a grid the host can draw.
  PictureResult draw(const Arguments& arguments, GridBudget (*budget)(Devices&),
                     const std::function<void(const PictureToDraw&)>& draw_one, bool writes_mp4 = false);
  // A web page, or a script for PyMOL or ChimeraX.
  PictureResult write_shared(const std::filesystem::path& path, const Arguments& arguments = {});
  PictureResult write_meshes(const std::filesystem::path& path, const Arguments& arguments = {});
  PictureResult write_scene(const std::filesystem::path& path, const Arguments& arguments = {});
  // Unless it is to keep the released defaults, a user's own structure opens to be explored.
  WindowStart prepare_window(const Arguments& arguments = {}, bool keeps_released_defaults = true);

  // These three need no entry if they are given "random-atoms". Each listener hears of the result so far.
  BenchReport bench(const Arguments& arguments = {}, const std::function<void(const BenchReport&)>& listener = {});
  TuneResult tune(const Arguments& arguments = {});
  LabResult run_lab(const std::vector<std::string>& experiments, const Arguments& arguments = {},
                    const std::function<void(const char* name, const lab::Result&)>& listener = {});

  // `check_drawing` adds what the host finds of OpenGL.
  std::vector<Diagnosis> diagnose(const std::function<void(Devices&, std::vector<Diagnosis>&)>& check_drawing = {});

 private:
  std::unique_ptr<EngineState> state_;
};

// What bench, tune and run_lab start from, in place of the usual defaults.
Request benchmark_defaults();
Request pb_defaults();  // and what the energies start from

}  // namespace molvolt
