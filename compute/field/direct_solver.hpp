#pragma once

#include "compute/field/field_solver.hpp"

namespace molvolt {

// The direct solver sums every charge at every grid point, with the task's kernel. For a kernel that works in the
// host's memory, it copies the job there and the values back. The functions that sum return the seconds that it took on
// the device's clock.
class DirectSolver : public FieldSolver {
 public:
  using FieldSolver::FieldSolver;

  std::optional<SolveReport> solve(const ChargeSet& charges, const FieldTask& task, DeviceMap& map,
                                   const Pacing& pacing) override;
  std::vector<Reading> read(const ChargeSet& charges, const FieldTask& task, const DeviceMap& map,
                            std::span<const Vec3d> points) override;  // from the charges, in float64
  std::optional<Method> expected_method(const ChargeSet& /*charges*/, const FieldTask& /*task*/) override {
    return Method::direct;
  }

  std::optional<double> sum(const ChargeSet& charges, const SumTask& task, DeviceMap& map, const Pacing& pacing);

  // Sums `count` planes of the grid into `values`, which is in the device's memory.
  double sum_slab(const ChargeSet& charges, const SumTask& task, Index first, Index count, float* values);

  // Says when each of the first `most` blocks or threads ran, for the first batch of atoms.
  std::vector<WorkSpan> trace(const ChargeSet& charges, const SumTask& task, DeviceMap& map, Index most);

 private:
  double run(const KernelChoice& kernel, std::span<const SumJob> jobs);
  double run_through_host(const KernelChoice& kernel, SumJob job);

  DeviceArray<Vec3f> points_{device_};
  DeviceArray<Reading> readings_{device_};
};

}  // namespace molvolt
