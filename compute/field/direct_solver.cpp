#include "compute/field/direct_solver.hpp"

#include <algorithm>
#include <array>
#include <utility>

namespace molvolt {
namespace {

// A launch sums at most this many atoms and adds its result to the map. A float's rounding error
// then grows with the batch, not with the molecule; and a launch stays short however large that is.
constexpr Index kAtomsPerBatch = 8192;

// Makes one job for each batch of atoms.
std::vector<SumJob> jobs_for(const ChargeSet& charges, const Grid& grid, const PairPotential& potential,
                             float* values) {
  const Index atoms = charges.charged_count();
  const Index batches = ceil_div(atoms, kAtomsPerBatch);
  std::vector<SumJob> jobs;
  for (Index batch = 0; batch < batches; ++batch) {
    const Index size = ceil_div(atoms, batches);
    jobs.push_back({.charges = charges.on_device().data() + batch * size,
                    .charge_count = std::min(size, atoms - batch * size),
                    .grid = grid,
                    .potential = potential,
                    .values = values,
                    .accumulate = batch > 0});
  }
  return jobs;
}

}  // namespace

double DirectSolver::run(const KernelChoice& kernel, std::span<const SumJob> jobs) {
  if (kernel.variant->queue) {
    return device_.timed([&] {
      for (const SumJob& job : jobs) kernel.variant->queue(job, kernel.launch);
    });
  }
  double seconds = 0;
  for (const SumJob& job : jobs)
    seconds +=
        device_.backend() == Backend::cpu ? kernel.variant->run(job, kernel.launch) : run_through_host(kernel, job);
  return seconds;
}

double DirectSolver::run_through_host(const KernelChoice& kernel, SumJob job) {
  std::vector<PointCharge> charges(job.charge_count);
  std::vector<float> values(job.grid.points());
  const Index bytes = std::ssize(values) * Index{sizeof(float)};
  device_.copy(charges.data(), std::exchange(job.charges, charges.data()),
               job.charge_count * Index{sizeof(PointCharge)});
  float* on_device = std::exchange(job.values, values.data());
  if (job.accumulate) device_.copy(values.data(), on_device, bytes);
  const double seconds = kernel.variant->run(job, kernel.launch);
  device_.copy(on_device, values.data(), bytes);
  return seconds;
}

double DirectSolver::sum_slab(const ChargeSet& charges, const SumTask& task, Index first, Index count, float* values) {
  return run(task.kernel, jobs_for(charges, task.grid.planes(first, count), task.potential, values));
}

std::optional<double> DirectSolver::sum(const ChargeSet& charges, const SumTask& task, DeviceMap& map,
                                        const Pacing& pacing) {
  const std::vector<SumJob> jobs = jobs_for(charges, task.grid, task.potential, map.make_room(task.grid));
  if (!pacing.is_watched()) return run(task.kernel, jobs);

  const Index batches = std::ssize(jobs);
  const Index all_planes = task.grid.shape.x;
  const Index least_planes = ceil_div(task.kernel.variant->saturating_points, task.grid.plane_points());
  double seconds = 0;
  for (Index first = 0, planes = least_planes; first < all_planes;) {
    if (all_planes - first < planes + least_planes) planes = all_planes - first;  // no tiny piece at the end
    double last_piece = 0;
    for (Index batch = 0; batch < batches; ++batch) {
      last_piece = run(task.kernel, std::array{jobs[batch].planes(first, planes)});
      seconds += last_piece;
      const Index done = first * batches + planes * (batch + 1);
      const Index all = all_planes * batches;
      if (done < all && !pacing.progress(static_cast<double>(done) / static_cast<double>(all))) return std::nullopt;
    }
    first += planes;
    const double growth = std::min(pacing.piece_seconds / last_piece, 16.0);
    planes = std::max(least_planes, static_cast<Index>(static_cast<double>(planes) * growth));
  }
  return seconds;
}

std::optional<SolveReport> DirectSolver::solve(const ChargeSet& charges, const FieldTask& task, DeviceMap& map,
                                               const Pacing& pacing) {
  const std::optional<double> seconds = sum(charges, task.pair_sum().value(), map, pacing);
  return seconds ? std::optional(SolveReport{.method = Method::direct, .seconds = *seconds}) : std::nullopt;
}

std::vector<Reading> DirectSolver::read(const ChargeSet& charges, const FieldTask& task, const DeviceMap& /*map*/,
                                        std::span<const Vec3d> points) {
  // Rounded as the atoms are, so that a point on an atom feels no field from that atom.
  std::vector<Vec3f> rounded(points.size());
  std::ranges::transform(points, rounded.begin(), &Vec3d::as<float>);
  device_.probe({charges.on_device().data(), charges.charged_count(), points_.upload(rounded), std::ssize(points),
                 task.pair_sum().value().potential, readings_.resize(std::ssize(points))});
  return readings_.download();
}

std::vector<WorkSpan> DirectSolver::trace(const ChargeSet& charges, const SumTask& task, DeviceMap& map, Index most) {
  DeviceArray<WorkSpan> on_device(device_);
  SumJob job = jobs_for(charges, task.grid, task.potential, map.make_room(task.grid)).at(0);
  job.spans = on_device.upload(std::vector<WorkSpan>(most));
  job.span_count = most;
  run(task.kernel, {&job, 1});
  std::vector<WorkSpan> spans = on_device.download();
  std::erase_if(spans, [](const WorkSpan& span) { return span.end == 0; });
  return spans;
}

}  // namespace molvolt
