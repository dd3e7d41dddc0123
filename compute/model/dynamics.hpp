#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "compute/model/choice.hpp"
#include "compute/model/sum_job.hpp"
#include "compute/model/vec3.hpp"

namespace molvolt {

enum class Solvent : std::uint8_t { vacuum, obc2 };
enum class Thermostat : std::uint8_t { langevin, none };

inline constexpr std::array<Choice<Solvent>, 2> kSolvents{{
    {Solvent::vacuum, "vacuum", "No solvent."},
    {Solvent::obc2, "obc2", "Implicit water: generalised Born after Onufriev, Bashford and Case."},
}};

inline constexpr std::array<Choice<Thermostat>, 2> kThermostats{{
    {Thermostat::langevin, "langevin", "Friction and noise hold the temperature."},
    {Thermostat::none, "none", "Constant energy."},
}};

struct DynamicsSettings {
  Solvent solvent = Solvent::obc2;
  Thermostat thermostat = Thermostat::langevin;
  double timestep_fs = 2;
  double temperature = 300;  // K
  double friction = 1;       // 1/ps
  std::uint64_t seed = 1;
  bool operator==(const DynamicsSettings&) const = default;
};

struct Energy {
  double bond = 0, angle = 0, torsion = 0;
  double nonbonded = 0;  // Lennard-Jones and Coulomb, 1-4 pairs included
  double gb = 0;         // generalised Born, with its surface term
  double total() const { return bond + angle + torsion + nonbonded + gb; }
};

struct Forces {
  Energy energy;
  std::vector<Vec3d> on_atoms;  // kcal/(mol Å)
};

// No pair of atoms this side of overlapping comes near this force. The GPU's fixed-point sums clip
// what lies beyond it, so such a result gives a direction and nothing more.
constexpr double kMaxForce = 1e9;

struct DynamicsState {
  std::vector<Vec3d> positions;
  std::vector<Vec3d> velocities;  // Å/ps, half a step before the positions
  Index step = 0;
};

// The constants of one step of the integrator.
struct StepParameters {
  double timestep;   // ps
  double retention;  // the share of a velocity that friction leaves; 1 at constant energy
  double noise;      // sqrt(kT (1 - retention²))
  std::uint64_t seed;
};

enum class StepFault : std::uint8_t { none, too_fast, constraint };

struct StepFailure {
  StepFault fault;
  Index step;
  int atom;
};

// A system's forces and motion on one device. Each call returns when its work is done.
class Stepper {
 public:
  virtual ~Stepper() = default;
  virtual void set_state(const DynamicsState& state) = 0;
  virtual DynamicsState state() = 0;
  virtual Forces forces() = 0;
  // After a failure the state is of no use until it is set again.
  virtual std::optional<StepFailure> advance(Index steps, const StepParameters& parameters) = 0;
  // Writes the atoms, measured from their centroid, to the device's memory.
  virtual void write_charges(PointCharge* charges) = 0;
};

}  // namespace molvolt
