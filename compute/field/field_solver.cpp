#include "compute/field/field_solver.hpp"

#include "compute/core/errors.hpp"

namespace molvolt {

void throw_no_solvation(Model model) {
  throw UsageError(
      std::string("the ") + info(model).name +
      " model has no boundary between the molecule and its solvent, so no solvation energy; use --model pb");
}

std::vector<Reading> FieldSolver::read(const ChargeSet& /*charges*/, const FieldTask& /*task*/, const DeviceMap& map,
                                       std::span<const Vec3d> points) {
  return map_reader_.read(map.view(), points);
}

std::optional<SolvationEnergy> FieldSolver::solvation(const ChargeSet& /*charges*/, const FieldTask& task,
                                                      const Pacing& /*pacing*/) {
  throw_no_solvation(task.potential.model);
}

FieldTask FieldSolver::preview_of(FieldTask task, double factor) const {
  task.grid = coarsened(task.grid, factor);
  return task;
}

}  // namespace molvolt
