#pragma once

#include <span>

#include "compute/field/multilevel_solver.hpp"

namespace molvolt {

// A standalone sum has charges, a map and a solver of its own, so that it can be timed with no molecule round it.
struct StandaloneSum {
  StandaloneSum(Device& device, std::span<const PointCharge> atoms)
      : charges(device, atoms), map(device), solver(device) {}

  // Each returns the seconds that the work took on the device's clock.
  double sum_at_once(const SumTask& task) {
    report = solver.sum(charges, task, map, {}).value();
    return report.seconds;
  }
  double sum_planes(const SumTask& task, Index first, Index count) {
    return solver.sum_slab(charges, task, {}, first, count, map.make_room(task.grid) + task.grid.offset(first, 0, 0));
  }
  std::vector<WorkSpan> trace(const SumTask& task, Index most) {
    return solver.direct().trace(charges, task, map, most);
  }

  ChargeSet charges;
  DeviceMap map;
  MultilevelSolver solver;  // it sums directly where the task says so
  SolveReport report;       // of the last sum_at_once
};

}  // namespace molvolt
