#pragma once

#include "compute/field/field_solver.hpp"

namespace molvolt {

// The file-map solver takes no notice of the charges, and copies the task's map from a file. The task's grid covers the
// same box as that map; where it has fewer points, as a preview does, each takes the value of the nearest.
class FileMapSolver : public FieldSolver {
 public:
  using FieldSolver::FieldSolver;

  std::optional<SolveReport> solve(const ChargeSet& charges, const FieldTask& task, DeviceMap& map,
                                   const Pacing& pacing) override;
};

}  // namespace molvolt
