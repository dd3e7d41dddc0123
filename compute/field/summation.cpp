#include "compute/field/summation.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "compute/field/accuracy.hpp"
#include "compute/field/multilevel_sum.hpp"

namespace molvolt {
namespace {

// A launch sums at most this many atoms and adds its result to the map. A float's rounding error
// then grows with the batch, not with the molecule; and a launch stays short however large that is.
constexpr Index kAtomsPerBatch = 8192;
constexpr Index kLargestPiece = 1 << 25;  // points, of a multilevel sum

static_assert(SumPlan::kDirect == kGrades.size());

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

Summation::Summation(Device& device, std::span<const PointCharge> charges)
    : device_(device),
      charge_count_(std::ssize(charges)),
      charges_(device.allocate(static_cast<Index>(charges.size_bytes()))) {
  upload_charges(charges);
}

Summation::~Summation() = default;

void Summation::upload_charges(std::span<const PointCharge> charges) {
  taken_.reset();
  for (summed_ = charge_count_; summed_ > 1 && charges[summed_ - 1].charge == 0;) --summed_;
  device_.copy(charges_.get(), charges.data(), static_cast<Index>(charges.size_bytes()));
}

void Summation::upload_values(const Grid& grid, std::span<const float> values) {
  make_room(grid);
  device_.copy(values_.get(), values.data(), static_cast<Index>(values.size_bytes()));
}

float* Summation::make_room(const Grid& grid) {
  if (grid.points() > capacity_) {
    capacity_ = 0;
    values_.reset();
    values_ = device_.allocate(grid.points() * Index{sizeof(float)});
    capacity_ = grid.points();
  }
  grid_ = grid;
  return static_cast<float*>(values_.get());
}

Index Summation::batch_count() const { return ceil_div(summed_, kAtomsPerBatch); }

SumJob Summation::job_for(const SumTask& task, Index batch) const {
  const Index size = ceil_div(summed_, batch_count());
  return {.charges = charges() + batch * size,
          .charge_count = std::min(size, summed_ - batch * size),
          .grid = task.grid,
          .potential = task.potential,
          .values = static_cast<float*>(values_.get()),
          .accumulate = batch > 0};
}

double Summation::run(const KernelChoice& kernel, std::span<const SumJob> jobs) {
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

double Summation::run_through_host(const KernelChoice& kernel, SumJob job) {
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

MultilevelSum& Summation::levels() {
  if (!levels_) levels_ = std::make_unique<MultilevelSum>(device_);
  return *levels_;
}

SumPlan Summation::plan_for(const SumTask& task, std::optional<SumPlan> failed) {
  const auto [method, accuracy] = task.method;
  const bool chooses = method == Method::automatic;
  if (method == Method::direct || (chooses && task.kernel.variant != &device_.fastest_kernel())) return {};
  // Told to use the levels, it tries the finest grade even for an accuracy that is not promised.
  int grade = failed ? failed->grade + 1 : 0;
  while (grade < SumPlan::kDirect - (chooses ? 0 : 1) && kGrades[grade].error > accuracy) ++grade;
  if (grade >= SumPlan::kDirect ||
      (chooses && !beats_direct_sum(levels().bounds_of(charges(), summed_), task.grid, task.potential.model,
                                    kGrades[grade], device_.backend())))
    return {};
  return {grade};
}

double Summation::sum_slab(const SumTask& task, SumPlan plan, Index first, Index count, float* values) {
  const Grid slab = task.grid.planes(first, count);
  if (plan.method() == Method::direct) {
    std::vector<SumJob> jobs(batch_count());
    for (Index batch = 0; batch < batch_count(); ++batch) {
      jobs[batch] = job_for({slab, task.potential}, batch);
      jobs[batch].values = values;
    }
    return run(task.kernel, jobs);
  }
  return device_.timed([&] {
    if (const std::tuple subject{task.grid, task.potential, plan.grade}; taken_ != subject) {
      taken_.reset();
      levels().take(charges(), summed_, task.grid, task.potential, plan.grade);
      taken_ = subject;
    }
    levels().sum(slab, values);
  });
}

double Summation::sum_planes(const SumTask& task, Index first, Index count) {
  return sum_slab(task, {}, first, count, make_room(task.grid) + task.grid.offset(first, 0, 0));
}

std::optional<double> Summation::sum_checked(const SumTask& task, const std::function<std::optional<double>()>& sum) {
  if (settled_ == task) return sum();
  settled_.reset();
  std::optional<Verifier> verifier;
  for (plan_ = plan_for(task);; plan_ = plan_for(task, plan_)) {
    used_ = {plan_.method()};
    const std::optional<double> seconds = sum();
    if (!seconds) return std::nullopt;
    if (used_.method == Method::multilevel) {
      if (!verifier) verifier.emplace(device_, std::span(charges(), charge_count_), task.grid, task.potential);
      used_.error = verifier->error_of(values());
    }
    if (is_wrong(used_.error, task.method.accuracy)) continue;
    settled_ = task;
    return seconds;
  }
}

const MethodUsed& Summation::settle(const SumTask& task) {
  sum_checked(task, [&]() -> std::optional<double> {
    return plan_.method() == Method::direct ? 0 : sum_by_levels(task, kLargestPiece, [](double) { return true; });
  });
  return used_;
}

// The lattices' memory follows a piece's size, but each piece pays again for some planes beside it.
std::optional<double> Summation::sum_by_levels(const SumTask& task, Index piece_points, const Progress& progress) {
  taken_.reset();  // a timing includes the way up
  float* values = make_room(task.grid);
  const Index all = task.grid.shape.x;
  const Index pieces = ceil_div(all, std::max(4 * kSlabPlanes, piece_points / task.grid.plane_points()));
  const Index planes = kSlabPlanes * ceil_div(all, pieces * kSlabPlanes);
  double seconds = 0;
  for (Index first = 0; first < all; first += planes) {
    if (first > 0 && !progress(static_cast<double>(first) / static_cast<double>(all))) return std::nullopt;
    seconds += sum_slab(task, plan_, first, std::min(planes, all - first), values + task.grid.offset(first, 0, 0));
  }
  return seconds;
}

double Summation::sum_at_once(const SumTask& task) {
  const auto sum = [&] {
    return plan_.method() == Method::direct ? sum_planes(task, 0, task.grid.shape.x)
                                            : sum_by_levels(task, kLargestPiece, [](double) { return true; });
  };
  return sum_checked(task, sum).value_or(0);
}

std::optional<double> Summation::sum_in_pieces(const SumTask& task, double piece_seconds, const Progress& progress) {
  const Index piece_points = device_.backend() == Backend::cpu ? 1 << 21 : 1 << 23;
  return sum_checked(task, [&] {
    return plan_.method() == Method::direct ? sum_directly(task, piece_seconds, progress)
                                            : sum_by_levels(task, piece_points, progress);
  });
}

std::vector<WorkSpan> Summation::trace(const SumTask& task, Index most) {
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

void Summation::spoil_values() { upload_values(grid_, std::vector<float>(grid_.points(), NAN)); }

std::optional<double> Summation::sum_directly(const SumTask& task, double piece_seconds, const Progress& progress) {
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

std::vector<PointCharge> Summation::download_charges() const {
  std::vector<PointCharge> result(charge_count_);
  device_.copy(result.data(), charges(), charge_count_ * Index{sizeof(PointCharge)});
  return result;
}

std::vector<float> Summation::download_values() const {
  std::vector<float> result(grid_.points());
  device_.copy(result.data(), values(), grid_.points() * Index{sizeof(float)});
  return result;
}

}  // namespace molvolt
