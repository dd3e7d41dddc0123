#pragma once

#include <memory>

#include "compute/core/mask.hpp"
#include "compute/core/point_charges.hpp"
#include "compute/core/structure.hpp"
#include "compute/field/field_solver.hpp"

namespace molvolt {

// A field is one molecule's charges and map on a device, with the solver that its latest task needed. The window and
// all commands get their maps through this, so none of them knows which solvers there are.
class Field {
 public:
  // The structure must outlive the field.
  Field(Device& device, const Structure& structure, std::span<const PointCharge> atoms);

  ChargeSet& charges() { return charges_; }
  const ChargeSet& charges() const { return charges_; }
  DeviceMap& map() { return map_; }
  const DeviceMap& map() const { return map_; }
  const SolveReport& report() const { return report_; }  // of the last solve that was finished

  // Returns false if the progress says to stop. FieldSolver describes this and the functions below.
  bool solve(const FieldTask& task, const Pacing& pacing = {});
  std::vector<Reading> read(const FieldTask& task, std::span<const Vec3d> points) {
    return solver_for(task).read(charges_, task, map_, points);
  }
  std::optional<SolvationEnergy> solvation(const FieldTask& task, const Pacing& pacing = {});
  const DeviceMap* sliced() const { return solver_ ? solver_->sliced() : nullptr; }
  FieldTask preview_of(const FieldTask& task, double factor) { return solver_for(task).preview_of(task, factor); }
  std::optional<Method> expected_method(const FieldTask& task) {
    return solver_for(task).expected_method(charges_, task);
  }
  std::optional<Method> settle_method(const FieldTask& task) {
    return solver_for(task).settle_method(charges_, task, map_);
  }

  // Each atom's radius in a model with a boundary.
  const Radii& radii(RadiusSet set);
  void set_present(const Mask& present);  // from now on, the other atoms have no radius

 private:
  FieldSolver& solver_for(const FieldTask& task);

  Device& device_;
  const Structure& structure_;
  ChargeSet charges_;
  std::optional<RadiusSet> radius_set_;  // that the charges have
  Radii radii_;
  Mask present_;
  DeviceMap map_;
  SolverFactory made_by_ = nullptr;
  std::unique_ptr<FieldSolver> solver_;
  SolveReport report_;
};

}  // namespace molvolt
