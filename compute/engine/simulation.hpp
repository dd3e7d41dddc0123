#pragma once

#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

#include "compute/engine/device.hpp"
#include "compute/model/progress.hpp"
#include "compute/model/structure.hpp"

namespace molvolt {

// Why this structure has no forces that we can compute, if it has none.
std::optional<std::string> dynamics_obstacle(const Structure& structure, Solvent solvent);

// One evaluation at the file's positions, with no constraints.
Forces evaluate_forces(Device& device, const Structure& structure, Solvent solvent);

StepParameters step_parameters(const DynamicsSettings& settings);

class BlowUp : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// Energies at one instant.
struct Observation {
  Index step = 0;
  double time = 0;
  double potential = 0, kinetic = 0, temperature = 0;
  double total() const { return potential + kinetic; }
};

// The last frame that was observed.
struct GoodFrame {
  Observation observation;
  DynamicsState state;  // measured from the file's centroid
  Forces forces;
  std::vector<Vec3d> velocities;  // at the instant of the positions
};

// A run of molecular dynamics on one device, from a frame of the structure, which must outlive it. Atoms with no
// charges take no part.
class Simulation {
 public:
  Simulation(Device& device, const Structure& structure, const DynamicsSettings& settings, Index frame = 0);

  // May change at any time. The solvent, the time step and the seed may not.
  void set_bath(const DynamicsSettings& settings);

  // After it, a run that has begun goes on with new velocities.
  void minimise(Index steps, const Progress& progress);

  // These two throw BlowUp, and go back to the last frame observed. `advance` returns the seconds
  // that the steps took on the device's clock.
  double advance(Index steps);
  const GoodFrame& observe();

  const std::optional<GoodFrame>& last_good_frame() const { return good_; }
  const std::vector<Cluster>& clusters() const { return clusters_; }
  std::vector<PointCharge> atoms() const;  // as they are now, measured from their centre

 private:
  void start();
  std::vector<Vec3d> kicked(const DynamicsState& state, const Forces& forces, double timesteps) const;
  [[noreturn]] void blow_up(Index step, const std::string& cause);

  Device& device_;
  const Structure& structure_;
  const Topology& topology_;
  DynamicsSettings settings_;
  std::vector<Cluster> clusters_;
  std::unique_ptr<Stepper> stepper_;
  bool has_velocities_;  // from the file
  bool started_ = false;
  std::optional<GoodFrame> good_;
};

}  // namespace molvolt
