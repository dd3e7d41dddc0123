#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "compute/core/cell.hpp"
#include "compute/core/choice.hpp"
#include "compute/core/sum_job.hpp"
#include "compute/core/topology.hpp"

namespace molvolt {

enum class Solvent : std::uint8_t { vacuum, obc2, pme };
enum class Thermostat : std::uint8_t { langevin, none };

inline constexpr std::array<Choice<Solvent>, 3> kSolvents{{
    {Solvent::vacuum, "vacuum", "No solvent."},
    {Solvent::obc2, "obc2", "Implicit water: generalised Born after Onufriev, Bashford and Case."},
    {Solvent::pme, "pme", "Real water in a periodic box, with particle-mesh Ewald."},
}};

inline constexpr std::array<Choice<Thermostat>, 2> kThermostats{{
    {Thermostat::langevin, "langevin", "Friction and noise hold the temperature."},
    {Thermostat::none, "none", "Constant energy."},
}};

// DynamicsSettings are what the user sets for a run of molecular dynamics.
struct DynamicsSettings {
  Solvent solvent = Solvent::obc2;
  Thermostat thermostat = Thermostat::langevin;
  double timestep_fs = 2;
  double temperature = 300;  // K
  double friction = 1;       // 1/ps
  std::uint64_t seed = 1;
  double gb_salt_molar = 0;
  double cutoff = 9, ewald_tolerance = 5e-4;
  double pressure_bar = 0;  // 0 keeps the volume
  bool heavy_hydrogens = false;
  Vec3d field_mv_per_cm;
  LaunchSettings launch;  // of a GPU's pair kernels; zeros leave the choice to it

  bool holds_pressure() const {
    return solvent == Solvent::pme && pressure_bar > 0 && thermostat != Thermostat::none && temperature > 0;
  }
  bool operator==(const DynamicsSettings&) const = default;
};

// An Energy is a potential energy, split by the force field's terms.
struct Energy {
  double bond = 0, angle = 0, torsion = 0;
  double nonbonded = 0;  // Lennard-Jones and Coulomb, 1-4 pairs included
  double gb = 0;         // generalised Born, with its surface term
  double cmap = 0;

  double total() const { return bond + angle + torsion + nonbonded + gb + cmap; }
  Energy& operator+=(const Energy& b) {
    return *this = {bond + b.bond,           angle + b.angle, torsion + b.torsion,
                    nonbonded + b.nonbonded, gb + b.gb,       cmap + b.cmap};
  }
};

struct Forces {
  Energy energy;
  std::vector<Vec3d> on_atoms;  // kcal/(mol Å)
};

// No pair of atoms this side of overlapping comes near this force. The GPU's fixed-point sums clip
// what lies beyond it, so such a result gives a direction and nothing more.
constexpr double kMaxForce = 1e9;

// A DynamicsState is where a run's atoms are and how they move, after so many steps.
struct DynamicsState {
  std::vector<Vec3d> positions;   // with molecules whole, and never wrapped into the box
  std::vector<Vec3d> velocities;  // Å/ps, half a step before the positions
  Index step = 0;
  std::optional<Cell> cell;
  // The positions that the neighbour list was made for, which fix the order of the sums. Empty asks for a new list.
  std::vector<Vec3d> listed;
};

// A Spring pulls a run of consecutive atoms, each towards its own anchor. It is how the user drags them.
struct Spring {
  static constexpr int kMostAtoms = 48;
  int first = 0, count = 0;
  double stiffness_per_mass = 0;
  double reach = 0;  // the distance beyond which it pulls no harder
  Vec3d anchors[kMostAtoms];
};

// StepParameters are the constants of one step of the integrator.
struct StepParameters {
  double timestep;   // ps
  double retention;  // the share of a velocity that friction leaves; 1 at constant energy
  double noise;      // sqrt(kT (1 - retention²))
  std::uint64_t seed;
  Vec3d field;  // kcal/(mol e Å)
  Spring spring;
};

enum class StepFault : std::uint8_t { none, too_fast, constraint, crowded };

constexpr const char* kCrowded = "the atoms lie too densely for the neighbour list";

// A StepFailure says why the integrator had to stop, in which step and at which atom.
struct StepFailure {
  StepFault fault;
  Index step;
  int atom;
};

struct StageTime {
  std::string name;
  double seconds;  // in a step, on average
};

// MoleculeRuns list a system's atoms molecule by molecule.
struct MoleculeRuns {
  std::span<const int> atoms;
  std::span<const int> starts;  // where each molecule begins, and where the last ends
};

// A Stepper computes a system's forces and integrates its motion, on one device. Each call returns when its work is
// done. It puts extra points where their frames say, and gives them no force.
class Stepper {
 public:
  virtual ~Stepper() = default;
  // Call this before any step. In later calls, the clusters may differ in which are pinned.
  virtual void set_clusters(std::span<const Cluster> clusters) = 0;
  virtual void set_state(const DynamicsState& state) = 0;  // one with no velocities leaves those as they are
  virtual DynamicsState state() = 0;
  virtual Forces forces() = 0;
  // These three are parts of those two, and cost less.
  virtual std::vector<Vec3d> positions() = 0;
  virtual std::optional<Cell> cell() const = 0;
  virtual double potential_energy() = 0;
  // Scales the box, and moves each molecule as one, so that its centre is `factor` times as far from the origin. The
  // molecules must be the same in every call.
  virtual void stretch(const MoleculeRuns& molecules, double factor) = 0;
  virtual void undo_stretch() = 0;
  // After a failure the state is of no use until it is set again.
  virtual std::optional<StepFailure> advance(Index steps, const StepParameters& parameters) = 0;
  // Takes so many steps with their stages one after another, and times each.
  virtual std::vector<StageTime> time_stages(Index steps, const StepParameters& parameters) = 0;
};

// Adds to the stage of this name, or starts one.
inline void add_time(std::vector<StageTime>& stages, const char* name, double seconds) {
  for (StageTime& stage : stages)
    if (stage.name == name) return void(stage.seconds += seconds);
  stages.push_back({name, seconds});
}

// A System is what a stepper is made for. The topology must outlive it.
struct System {
  const Topology& topology;
  DynamicsSettings settings;
  std::optional<Cell> cell;  // the box at the start, which sizes the grids
};

}  // namespace molvolt
