#pragma once

#include <memory>
#include <tuple>

#include "compute/core/sharing.hpp"
#include "compute/field/direct_solver.hpp"

namespace molvolt {

// Slabs that start at multiples of this give the same bits as the whole grid.
constexpr Index kSlabPlanes = 8;

class MultilevelSum;

// The multilevel solver sums a pair law by multilevel summation. It holds the first map of each task against float64,
// and makes it again more finely until it meets the accuracy. It turns to the direct sum if no grade does, or if the
// task's method allows that and it is faster.
class MultilevelSolver : public FieldSolver {
 public:
  explicit MultilevelSolver(Device& device);
  ~MultilevelSolver() override;

  std::optional<SolveReport> solve(const ChargeSet& charges, const FieldTask& task, DeviceMap& map,
                                   const Pacing& pacing) override {
    return sum(charges, task.pair_sum().value(), map, pacing);
  }
  std::vector<Reading> read(const ChargeSet& charges, const FieldTask& task, const DeviceMap& map,
                            std::span<const Vec3d> points) override {
    return direct_.read(charges, task, map, points);
  }
  FieldTask preview_of(FieldTask task, double factor) const override;
  std::optional<Method> expected_method(const ChargeSet& charges, const FieldTask& task) override {
    return plan_for(charges, task.pair_sum().value()).method();
  }
  std::optional<Method> settle_method(const ChargeSet& charges, const FieldTask& task, DeviceMap& map) override;

  std::optional<SolveReport> sum(const ChargeSet& charges, const SumTask& task, DeviceMap& map, const Pacing& pacing);
  DirectSolver& direct() { return direct_; }

  // What to try first, or after `failed` has missed the accuracy.
  SumPlan plan_for(const ChargeSet& charges, const SumTask& task, std::optional<SumPlan> failed = std::nullopt);

  // Takes the charges up the lattices, unless they hold them. sum_slab does so too, but alone.
  void take(const ChargeSet& charges, const SumTask& task, SumPlan plan, const Sharing& sharing = {});
  // Sums `count` planes of the grid into the device's memory, with no check. Returns the seconds on its clock.
  double sum_slab(const ChargeSet& charges, const SumTask& task, SumPlan plan, Index first, Index count, float* values);

 private:
  MultilevelSum& levels();
  std::optional<SolveReport> sum_checked(const ChargeSet& charges, const SumTask& task, const DeviceMap& map,
                                         const std::function<std::optional<double>()>& sum_by_plan);
  std::optional<double> sum_by_levels(const ChargeSet& charges, const SumTask& task, DeviceMap& map,
                                      const Pacing& pacing);

  DirectSolver direct_;
  std::unique_ptr<MultilevelSum> levels_;
  std::optional<std::tuple<Index, Grid, PairPotential, int>> taken_;  // what the lattices now hold the charges for
  std::optional<SumTask> settled_;                                    // the task that the plan is known to suit
  SumPlan plan_;
  SolveReport report_;
};

}  // namespace molvolt
