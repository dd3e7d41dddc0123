#pragma once

#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

#include "compute/core/point_charges.hpp"
#include "compute/core/progress.hpp"
#include "compute/dynamics/barostat.hpp"
#include "compute/dynamics/forces.hpp"

namespace molvolt {

StepParameters step_parameters(const DynamicsSettings& settings);

// BlowUp is thrown when a run cannot go on, as when atoms overlap or move too fast.
class BlowUp : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// An Observation is a run's energies and other figures at one instant. The potential leaves out the user's spring and
// field.
struct Observation {
  Index step = 0;
  double time = 0;
  double potential = 0, kinetic = 0, temperature = 0;
  double density = 0;  // g/cm³, in a box
  double rmsd = 0;     // of the backbone, from the start
  double total() const { return potential + kinetic; }
};

// A RunState is all that a run needs to go on exactly as it would have.
struct RunState {
  DynamicsState state;  // measured from the first positions' centre
  Barostat barostat;
};

// A Snapshot is a run as it was when it was observed: its state, with the forces and energies there.
struct Snapshot : RunState {
  Observation observation;
  Forces forces;
  std::vector<Vec3d> velocities;  // at the instant of the positions
};

// Restraints are the atoms that the user has pinned, and any that is being dragged.
struct Restraints {
  struct Grab {
    int atom;
    bool whole_residue;
    Vec3d target;  // measured as Simulation::atoms are
    bool operator==(const Grab&) const = default;
  };
  std::vector<int> pinned;  // each with the atoms that constraints join it to
  std::optional<Grab> grab;
  bool operator==(const Restraints&) const = default;
};

// A Simulation is a run of molecular dynamics on one device, from a frame of the structure, which must outlive it.
// Atoms with no charges take no part.
class Simulation {
 public:
  Simulation(Device& device, const Structure& structure, const DynamicsSettings& settings, Index frame = 0);

  // These may be called at any time, but not with a change that needs a new run, such as another solvent.
  void adjust(const DynamicsSettings& settings);
  void hold(const Restraints& restraints);

  // After minimising, a run that has begun goes on with new velocities.
  void minimise(Index steps, const Progress& progress);
  void restore(const RunState& run);

  // These throw BlowUp, and go back to the last snapshot. `advance` returns the seconds that the steps took on the
  // device's clock.
  double advance(Index steps);
  const Snapshot& observe();
  std::vector<StageTime> time_stages(Index steps);  // and goes back to where it was

  // Observing a large system costs as much as tens of steps. This says whether doing so now would keep it under a share
  // of the time.
  bool can_afford_to_observe(double share) const;
  bool is_observed() const { return is_observed_; }

  const std::optional<Snapshot>& last_snapshot() const { return snapshot_; }
  const System& system() const { return system_; }
  const std::vector<Cluster>& clusters() const { return clusters_; }

  // The state's positions, with the solvent in the images nearest the solute.
  std::vector<Vec3d> gathered(const DynamicsState& state) const;
  // The gathered atoms as they are now. They are measured from their centre or, while some are pinned, from where the
  // centre was at the pinning.
  std::vector<PointCharge> atoms() const;
  Pose pose(Index first_frame) const {
    return {first_frame, std::make_shared<const std::vector<PointCharge>>(atoms()), cell()};
  }
  std::optional<Cell> cell() const { return stepper_->cell(); }
  double time() const { return static_cast<double>(step_) * step_parameters(system_.settings).timestep; }

 private:
  void start();
  void set_state(const DynamicsState& state);
  Vec3d centre_in(std::span<const Vec3d> positions) const {
    return pinned_centre_.value_or(centre_of(structure_, positions));
  }
  void gather(std::span<Vec3d> positions, const std::optional<Cell>& cell, const Vec3d& centre) const;
  Spring spring() const;
  void measure_motion(Snapshot& snapshot) const;
  [[noreturn]] void blow_up(Index step, const std::string& cause,
                            const char* advice = "Minimise first, or take a shorter time step");

  Device& device_;
  const Structure& structure_;
  System system_;
  std::vector<double> masses_;
  std::vector<float> charges_;  // these two are the structure's, packed, since each picture reads them all
  std::vector<bool> is_solvent_;
  std::vector<Cluster> clusters_;
  Molecules molecules_;
  std::unique_ptr<Stepper> stepper_;
  Index step_ = 0;
  Barostat barostat_;
  Restraints restraints_;
  std::optional<Vec3d> pinned_centre_;
  std::vector<int> guides_;  // the atoms that the RMSD is of
  std::vector<Vec3d> first_guides_;
  bool has_velocities_;  // from the file
  bool started_ = false;
  bool is_observed_ = false;  // the stepper has not moved since snapshot_ was taken
  std::optional<Snapshot> snapshot_;
  double seconds_to_observe_ = 0;
  Stopwatch since_observed_;
};

}  // namespace molvolt
