#include "compute/bench/bench.hpp"

#include <algorithm>
#include <random>

#include "compute/device/cpu_device.hpp"
#include "compute/field/accuracy.hpp"

namespace molvolt {

std::vector<PointCharge> random_charges(Index count, const Grid& grid) {
  std::mt19937_64 random(1);  // NOLINT(bugprone-random-generator-seed): every run gets the same job
  const auto between = [&](double low, double high) {
    return low + (high - low) * static_cast<double>(random() >> 11) * 0x1p-53;
  };
  std::vector<PointCharge> charges(count);
  for (PointCharge& charge : charges) {
    Vec3d position;
    for (int axis = 0; axis < 3; ++axis) position[axis] = between(grid.origin[axis], grid.last_point()[axis]);
    charge = point_charge(position, between(-0.8, 0.8));
  }
  return charges;
}

SumTiming time_part(StandaloneSum& sum, const SumTask& task, double seconds) {
  sum.sum_at_once({middle_part(task.grid, 1), task.potential, task.kernel});  // loads or compiles the kernel
  for (Index points = task.kernel.variant->saturating_points;;) {
    const Grid part = middle_part(task.grid, points);
    const double taken = sum.sum_at_once({part, task.potential, task.kernel});
    const double share = static_cast<double>(part.points()) / static_cast<double>(task.grid.points());
    if (taken >= seconds || share == 1) return {taken / share, share};
    points = static_cast<Index>(static_cast<double>(points) * std::clamp(1.2 * seconds / taken, 2.0, 32.0));
  }
}

SumTiming time_slab(Device& device, StandaloneSum& sum, const SumTask& task, SumPlan plan, Index points) {
  const Index all = task.grid.shape.x;
  const Index planes = std::min(all, std::max(4 * kSlabPlanes, points / task.grid.plane_points()));
  DeviceArray<float> values(device);
  values.resize(planes * task.grid.plane_points());
  const auto run = [&] {
    return sum.solver.sum_slab(sum.charges, task, plan, (all - planes) / 2, planes, values.data());
  };
  run();  // maps the memory
  sum.charges.upload(sum.charges.download());
  const double both_ways = run();
  const double share = static_cast<double>(planes) / static_cast<double>(all);
  return {both_ways + (planes < all ? run() * (1 / share - 1) : 0), share};
}

BenchResult bench(Device& device, std::span<const PointCharge> charges, const SumTask& task, CpuDevice& checker,
                  const Progress& progress, const BenchLimits& limits) {
  StandaloneSum sum(device, charges);
  SumTask run = task;
  const bool is_direct = sum.solver.plan_for(sum.charges, task).method() == Method::direct;
  if (is_direct) run.method.method = Method::direct;
  SumTiming timing = is_direct ? time_part(sum, task, limits.part_seconds) : SumTiming{0, 0};
  if (timing.seconds > limits.longest_run) {
    run.grid = sum.map.grid();
  } else if (timing.share < 1) {
    timing = {sum.sum_at_once(run), 1};  // the warm-up
  }

  const int runs = static_cast<int>(std::clamp(limits.enough_seconds / (timing.seconds * timing.share), 3.0, 25.0)) | 1;
  std::vector<double> seconds;
  for (int n = 0; n < runs; ++n) {
    progress(static_cast<double>(n + 1) / (runs + 1));
    seconds.push_back(sum.sum_at_once(run));
  }
  timing.seconds = median(seconds) / timing.share;
  constexpr Index kOwnSeed = 1;  // not the points that the sum has checked itself on
  return {.method = sum.report.method.value(),
          .timing = timing,
          .evaluations_per_second =
              static_cast<double>(charges.size()) * static_cast<double>(task.grid.points()) / timing.seconds,
          .error = Verifier(checker, charges, run.grid, task.potential, kSamplePoints, kOwnSeed)
                       .error_of(sum.map.download().data())};
}

double median(std::vector<double> values) {
  std::ranges::sort(values);
  return (values[values.size() / 2] + values[(values.size() - 1) / 2]) / 2;
}

}  // namespace molvolt
