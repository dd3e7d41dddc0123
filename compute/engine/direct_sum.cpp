#include "compute/engine/direct_sum.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

namespace molvolt {
namespace {

// A launch sums at most this many atoms and adds its result to the map. A float's rounding error
// then grows with the batch, not with the molecule; and a launch stays short however large that is.
constexpr Index kAtomsPerBatch = 8192;

}  // namespace

std::vector<PointCharge> charges_from(const Vec3d& centre, const Structure& structure,
                                      std::span<const Vec3d> positions) {
  std::vector<PointCharge> charges(structure.atoms.size());
  for (std::size_t i = 0; i < charges.size(); ++i)
    charges[i] = point_charge(positions[i] - centre, structure.atoms[i].charge);
  return charges;
}

Structure posed(Structure structure, std::span<const PointCharge> atoms, const Vec3d& centre,
                const std::optional<Cell>& cell) {
  if (cell) structure.cell = cell;
  for (std::size_t i = 0; i < atoms.size(); ++i) structure.positions[i] = centre + atoms[i].position().as<double>();
  structure.velocities.clear();
  structure.frames.reset();
  structure.frame_count = 1;
  return structure;
}

DirectSum::DirectSum(Device& device, std::span<const PointCharge> charges)
    : device_(device),
      charge_count_(std::ssize(charges)),
      charges_(device.allocate(static_cast<Index>(charges.size_bytes()))) {
  upload_charges(charges);
}

void DirectSum::upload_charges(std::span<const PointCharge> charges) {
  for (summed_ = charge_count_; summed_ > 1 && charges[summed_ - 1].charge == 0;) --summed_;
  device_.copy(charges_.get(), charges.data(), static_cast<Index>(charges.size_bytes()));
}

void DirectSum::upload_values(const Grid& grid, std::span<const float> values) {
  make_room(grid);
  device_.copy(values_.get(), values.data(), static_cast<Index>(values.size_bytes()));
}

float* DirectSum::make_room(const Grid& grid) {
  if (grid.points() > capacity_) {
    capacity_ = 0;
    values_.reset();
    values_ = device_.allocate(grid.points() * Index{sizeof(float)});
    capacity_ = grid.points();
  }
  grid_ = grid;
  return static_cast<float*>(values_.get());
}

Index DirectSum::batch_count() const { return ceil_div(summed_, kAtomsPerBatch); }

SumJob DirectSum::job_for(const SumTask& task, Index batch) const {
  const Index size = ceil_div(summed_, batch_count());
  return {.charges = charges() + batch * size,
          .charge_count = std::min(size, summed_ - batch * size),
          .grid = task.grid,
          .potential = task.potential,
          .values = static_cast<float*>(values_.get()),
          .accumulate = batch > 0};
}

double DirectSum::run(const KernelChoice& kernel, std::span<const SumJob> jobs) {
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

double DirectSum::run_through_host(const KernelChoice& kernel, SumJob job) {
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

double DirectSum::sum_planes(const SumTask& task, Index first, Index count) {
  make_room(task.grid);
  std::vector<SumJob> jobs(batch_count());
  for (Index batch = 0; batch < batch_count(); ++batch) jobs[batch] = job_for(task, batch).planes(first, count);
  return run(task.kernel, jobs);
}

double DirectSum::sum_at_once(const SumTask& task) { return sum_planes(task, 0, task.grid.shape.x); }

std::vector<WorkSpan> DirectSum::trace(const SumTask& task, Index most) {
  make_room(task.grid);
  std::vector<WorkSpan> spans(most);
  const Index bytes = most * Index{sizeof(WorkSpan)};
  const DeviceMemory memory = device_.allocate(bytes);
  device_.copy(memory.get(), spans.data(), bytes);
  SumJob job = job_for(task, 0);
  job.spans = static_cast<WorkSpan*>(memory.get());
  job.span_count = most;
  run(task.kernel, {&job, 1});
  device_.copy(spans.data(), memory.get(), bytes);
  std::erase_if(spans, [](const WorkSpan& span) { return span.end == 0; });
  return spans;
}

void DirectSum::spoil_values() { upload_values(grid_, std::vector<float>(grid_.points(), NAN)); }

std::optional<double> DirectSum::sum_in_pieces(const SumTask& task, double piece_seconds, const Progress& progress) {
  make_room(task.grid);
  const Index all_planes = task.grid.shape.x;
  const Index least_planes = ceil_div(task.kernel.variant->saturating_points, task.grid.plane_points());
  double seconds = 0;
  for (Index first = 0, planes = least_planes; first < all_planes;) {
    if (all_planes - first < planes + least_planes) planes = all_planes - first;  // no crumb at the end
    double last_piece = 0;
    for (Index batch = 0; batch < batch_count(); ++batch) {
      last_piece = run(task.kernel, std::array{job_for(task, batch).planes(first, planes)});
      seconds += last_piece;
      const Index done = first * batch_count() + planes * (batch + 1);
      const Index all = all_planes * batch_count();
      if (done < all && !progress(static_cast<double>(done) / static_cast<double>(all))) return std::nullopt;
    }
    first += planes;
    const double growth = std::min(piece_seconds / last_piece, 16.0);
    planes = std::max(least_planes, static_cast<Index>(static_cast<double>(planes) * growth));
  }
  return seconds;
}

std::vector<PointCharge> DirectSum::download_charges() const {
  std::vector<PointCharge> result(charge_count_);
  device_.copy(result.data(), charges(), charge_count_ * Index{sizeof(PointCharge)});
  return result;
}

std::vector<float> DirectSum::download_values() const {
  std::vector<float> result(grid_.points());
  device_.copy(result.data(), values(), grid_.points() * Index{sizeof(float)});
  return result;
}

}  // namespace molvolt
