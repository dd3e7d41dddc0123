#include "compute/field/field_solver.hpp"

namespace molvolt {

std::vector<Reading> FieldSolver::read(const ChargeSet& /*charges*/, const FieldTask& /*task*/, const DeviceMap& map,
                                       std::span<const Vec3d> points) {
  return reader_.read(map.view(), points);
}

FieldTask FieldSolver::preview_of(FieldTask task, double factor) const {
  task.grid = coarsened(task.grid, factor);
  return task;
}

}  // namespace molvolt
