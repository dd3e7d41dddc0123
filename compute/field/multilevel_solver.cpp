#include "compute/field/multilevel_solver.hpp"

#include <algorithm>

#include "compute/field/accuracy.hpp"
#include "compute/field/multilevel_sum.hpp"

namespace molvolt {

static_assert(SumPlan::kDirect == kGrades.size());

MultilevelSolver::MultilevelSolver(Device& device) : FieldSolver(device), direct_(device) {}

MultilevelSolver::~MultilevelSolver() = default;

MultilevelSum& MultilevelSolver::levels() {
  if (!levels_) levels_ = std::make_unique<MultilevelSum>(device_);
  return *levels_;
}

SumPlan MultilevelSolver::plan_for(const ChargeSet& charges, const SumTask& task, std::optional<SumPlan> failed) {
  const auto [method, accuracy] = task.method;
  const bool chooses = method == Method::automatic;
  if (method == Method::direct || (chooses && task.kernel.variant != &device_.fastest_kernel())) return {};
  // Told to use the levels, it tries the finest grade even for an accuracy that is not promised.
  int grade = failed ? failed->grade + 1 : 0;
  while (grade < SumPlan::kDirect - (chooses ? 0 : 1) && kGrades[grade].error > accuracy) ++grade;
  if (grade >= SumPlan::kDirect ||
      (chooses && !beats_direct_sum(levels().bounds_of(charges.on_device().data(), charges.charged_count()), task.grid,
                                    task.potential.law, kGrades[grade], device_.backend())))
    return {};
  return {grade};
}

void MultilevelSolver::take(const ChargeSet& charges, const SumTask& task, SumPlan plan, const Sharing& sharing) {
  const std::tuple subject{charges.revision(), task.grid, task.potential, plan.grade};
  if (taken_ == subject) return;
  taken_.reset();
  levels().take(charges.on_device().data(), charges.charged_count(), task.grid, task.potential, plan.grade, sharing);
  taken_ = subject;
}

double MultilevelSolver::sum_slab(const ChargeSet& charges, const SumTask& task, SumPlan plan, Index first, Index count,
                                  float* values) {
  if (plan.method() == Method::direct) return direct_.sum_slab(charges, task, first, count, values);
  return device_.timed([&] {
    take(charges, task, plan);
    levels().sum(task.grid.planes(first, count), values);
  });
}

std::optional<SolveReport> MultilevelSolver::sum_checked(const ChargeSet& charges, const SumTask& task,
                                                         const DeviceMap& map,
                                                         const std::function<std::optional<double>()>& sum_by_plan) {
  if (settled_ != task) {
    settled_.reset();
    plan_ = plan_for(charges, task);
  }
  for (std::optional<Verifier> verifier;; plan_ = plan_for(charges, task, plan_)) {
    const std::optional<double> seconds = sum_by_plan();
    if (!seconds) return std::nullopt;
    if (!settled_) {
      report_ = {plan_.method(), plan_};
      if (plan_.method() == Method::multilevel) {
        if (!verifier) verifier.emplace(device_, charges.on_device(), task.grid, task.potential);
        report_.error = verifier->error_of(map.values());
      }
      if (is_wrong(report_.error, task.method.accuracy)) continue;
      settled_ = task;
    }
    report_.seconds = *seconds;
    return report_;
  }
}

// The lattices' memory follows a piece's size, but each piece pays again for some planes beside it.
std::optional<double> MultilevelSolver::sum_by_levels(const ChargeSet& charges, const SumTask& task, DeviceMap& map,
                                                      const Pacing& pacing) {
  constexpr Index kLargestPiece = 1 << 25;
  const Index piece_points = pacing.is_watched() ? points_in_piece(device_) : kLargestPiece;
  taken_.reset();  // so that the timing includes taking the charges up the levels
  float* values = map.make_room(task.grid);
  const Index all = task.grid.shape.x;
  const Index pieces = ceil_div(all, std::max(4 * kSlabPlanes, piece_points / task.grid.plane_points()));
  const Index planes = kSlabPlanes * ceil_div(all, pieces * kSlabPlanes);
  double seconds = 0;
  for (Index first = 0; first < all; first += planes) {
    if (first > 0 && !pacing.progress(static_cast<double>(first) / static_cast<double>(all))) return std::nullopt;
    seconds +=
        sum_slab(charges, task, plan_, first, std::min(planes, all - first), values + task.grid.offset(first, 0, 0));
  }
  return seconds;
}

std::optional<SolveReport> MultilevelSolver::sum(const ChargeSet& charges, const SumTask& task, DeviceMap& map,
                                                 const Pacing& pacing) {
  return sum_checked(charges, task, map, [&] {
    return plan_.method() == Method::direct ? direct_.sum(charges, task, map, pacing)
                                            : sum_by_levels(charges, task, map, pacing);
  });
}

std::optional<Method> MultilevelSolver::settle_method(const ChargeSet& charges, const FieldTask& task, DeviceMap& map) {
  const SumTask sum_task = task.pair_sum().value();
  sum_checked(charges, sum_task, map, [&]() -> std::optional<double> {
    return plan_.method() == Method::direct ? 0 : sum_by_levels(charges, sum_task, map, {});
  });
  return plan_.method();
}

FieldTask MultilevelSolver::preview_of(FieldTask task, double factor) const {
  task.method = {Method::automatic, kRoughestAccuracy};
  return FieldSolver::preview_of(std::move(task), factor);
}

}  // namespace molvolt
