#include "compute/parallel/shared_map.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <future>
#include <sstream>
#include <utility>

#include "compute/device/instruments.hpp"
#include "compute/field/accuracy.hpp"
#include "compute/field/multilevel_solver.hpp"
#include "compute/io/output_file.hpp"
#include "compute/platform/file_access.hpp"

namespace molvolt {
namespace {

constexpr Index kSlabPoints = 1 << 23;
// For each point of a slab: two buffers and the lattices on the device; a copy and its text on the host.
constexpr Index kSlabDeviceBytes = 40, kSlabHostBytes = 56;

struct SlabNote {
  MapFigures figures;
  Misfit misfit;
};

// The potential is the same whichever axis is called x, so a file with x fastest is summed with x and z exchanged.
void exchange_axes(std::vector<PointCharge>& charges, Grid& grid) {
  for (PointCharge& atom : charges) std::swap(atom.x, atom.z);
  std::swap(grid.shape.x, grid.shape.z);
  for (Vec3d* vector : {&grid.origin, &grid.spacing}) std::swap(vector->x, vector->z);
}

// Many slabs keep the workers' loads even and the progress smooth, but a thin multilevel slab pays for the planes
// beside it.
Index planes_in_slab(WorkerGroup& group, const SumTask& task, SumPlan plan) {
  const Index all = task.grid.shape.x;
  const Index plane = task.grid.plane_points();
  Index planes = kSlabPoints / plane;
  if (plan.method() == Method::multilevel) {
    if (group.size() > 1) planes = std::min(planes, all / 4 / group.size());
    planes = std::max(planes / kSlabPlanes, Index{1}) * kSlabPlanes;
  } else {
    const Index least = group.size() > 1 ? 1 : 4 * task.kernel.variant->saturating_points / plane;
    planes = std::min(planes, std::max(least, all / 32 / group.size()));
  }
  const double room = group.devices().grid_budget(kSlabHostBytes, kSlabDeviceBytes).max_points;
  Index most = static_cast<Index>(room) / plane;
  if (most > kSlabPlanes) most -= most % kSlabPlanes;
  return std::clamp<Index>(std::min(planes, most), 1, all);
}

TaskOutput encode_slab(cpu::ThreadPool& pool, const SharedMap& job, bool is_written, std::span<const float> values,
                       Index first, const Misfit& misfit) {
  constexpr Index kRun = 1 << 16;
  const Index runs = ceil_div(std::ssize(values), kRun);
  std::vector<std::string> texts(runs);
  std::vector<MapFigures> figures(runs);
  pool.run(runs, [&](Index n) {
    const auto run = values.subspan(n * kRun, std::min(kRun, std::ssize(values) - n * kRun));
    if (is_written) texts[n] = job.writer.encode(job.description, run, first + n * kRun);
    figures[n] = figures_of(run);
  });
  TaskOutput output;
  if (is_written) output.body.reserve(values.size() * job.writer.value_bytes);
  for (const std::string& text : texts) output.body += text;
  SlabNote note{.misfit = misfit};
  for (const MapFigures& some : figures) note.figures.add(some);
  output.note = to_bytes(note);
  return output;
}

// A SlabSolver is a worker's solver, with the charges on its device.
struct SlabSolver {
  ChargeSet charges;
  MultilevelSolver solver;
  double seconds = 0;  // of its sums

  SlabSolver(Device& device, std::span<const PointCharge> atoms) : charges(device, atoms), solver(device) {}
};

// Ranks on CPUs take the charges up the lattices together, before any has a slab. A GPU is quicker alone.
std::unique_ptr<SlabSolver> take_together(WorkerGroup& group, std::span<const PointCharge> charges, const SumTask& task,
                                          SumPlan plan) {
  const Sharing sharing = group.sharing();
  if (sharing.parts == 1 || plan.method() != Method::multilevel ||
      std::ranges::count(sharing.gather(group.devices().has_gpu() ? 1 : 0), 1) > 0)
    return nullptr;
  auto ready = std::make_unique<SlabSolver>(group.devices().cpu(), charges);
  ready->seconds = group.devices().cpu().timed([&] { ready->solver.take(ready->charges, task, plan, sharing); });
  return ready;
}

// A GPU sums each slab while the last is copied, encoded and delivered. Returns the seconds of its sums.
double sum_slabs(const Worker& worker, const SharedMap& job, std::span<const PointCharge> charges, SumTask task,
                 SumPlan plan, Index planes, bool is_written, SlabSolver* ready) {
  task.kernel = worker.kernel_for(task.kernel);
  Device& device = worker.devices.home_of(*task.kernel.variant);
  Instruments* card = device.instruments();
  std::optional<SlabSolver> own;
  auto& [charge_set, solver, seconds] = ready != nullptr ? *ready : own.emplace(device, charges);
  const Grid& grid = task.grid;
  std::array buffers{DeviceArray<float>(device), DeviceArray<float>(device)};
  const DeviceMemory pinned =
      card != nullptr ? card->allocate_pinned(planes * grid.plane_points() * Index{sizeof(float)}) : nullptr;
  std::future<void> sending;  // declared after all that it uses, so that it is destroyed first
  for (int turn = 0; const std::optional<Index> number = worker.next_task(); turn = card != nullptr ? 1 - turn : 0) {
    const Index first = *number * planes;
    const Grid slab = grid.planes(first, std::min(planes, grid.shape.x - first));
    float* values = buffers[turn].resize(planes * grid.plane_points());
    seconds += solver.sum_slab(charge_set, task, plan, first, slab.shape.x, values);
    // A multilevel map's sample points decide whether it is made again, so they do not follow the slabs.
    const Index run = plan.method() == Method::multilevel ? kSlabPlanes : planes;
    Misfit misfit;
    for (Index at = 0; at < slab.shape.x; at += run) {
      const Grid part = grid.planes(first + at, std::min(run, slab.shape.x - at));
      misfit.add(Verifier(device, charge_set.on_device(), part, task.potential,
                          ceil_div(kSamplePoints * part.shape.x, grid.shape.x), first + at)
                     .misfit_of(values + at * grid.plane_points()));
    }
    const auto send = [&, number = *number, first, slab, values, misfit] {
      float* on_host = card != nullptr ? static_cast<float*>(pinned.get()) : values;
      device.bind();
      if (card != nullptr) card->copy_aside(on_host, values, slab.points() * Index{sizeof(float)});
      worker.deliver(number, encode_slab(worker.devices.cpu().pool(), job, is_written,
                                         std::span(on_host, slab.points()), first * grid.plane_points(), misfit));
    };
    if (sending.valid()) sending.get();
    card != nullptr ? void(sending = std::async(std::launch::async, send)) : send();
  }
  if (sending.valid()) sending.get();
  return seconds;
}

}  // namespace

GridBudget streaming_budget(Devices& devices, const MapWriter& writer, const std::filesystem::path& path) {
  GridBudget budget = devices.grid_budget(kSlabHostBytes, kSlabDeviceBytes);
  budget.max_face = std::exchange(budget.max_points, 0x1p62);
  if (path.empty() || is_stream(path)) return budget;
  const auto free = static_cast<double>(std::filesystem::space(folder_of(path)).available);
  budget.max_points = free / writer.value_bytes;
  budget.reason =
      fmt::format("the {:.3g} GB that are free on the disk, or a plane of it for {}", free / 1e9, budget.reason);
  return budget;
}

MapReport share_map(WorkerGroup& group, const SharedMap& job, const Progress& progress) {
  std::vector<PointCharge> charges(job.charges.begin(), job.charges.end());
  SumTask task = job.task;
  if (job.writer.x_fastest) exchange_axes(charges, task.grid);
  const auto choose = [&](std::optional<SumPlan> failed) {
    Device& device = group.devices().home_of(*task.kernel.variant);
    return MultilevelSolver(device).plan_for(ChargeSet(device, charges), task, failed).grade;
  };
  constexpr Index kDone = -1;
  bool proven = false;
  MapReport report;
  for (Index grade = group.leads() ? choose(std::nullopt) : 0; (grade = group.agree(grade)) != kDone;) {
    const SumPlan plan{static_cast<int>(grade)};
    const std::unique_ptr<SlabSolver> ready = take_together(group, charges, task, plan);
    const Index planes = group.agree(planes_in_slab(group, task, plan));
    // A pipe cannot take a map back, so one that might miss the accuracy is first made without being written.
    const bool is_risky = is_stream(job.path) && plan.method() == Method::multilevel && !proven;
    const bool rehearses = group.agree(is_risky ? 1 : 0) != 0;  // only the leader knows
    const bool writes = group.leads() && !job.path.empty() && !rehearses;
    std::optional<OutputFile> file;
    if (writes)
      file.emplace(job.path).write([&](std::ostream& out) { job.writer.begin(out, job.description, job.structure); });
    SlabNote whole;
    report.seconds = 0;
    report.timings = group.carry_out(
        {.tasks = ceil_div(task.grid.shape.x, planes),
         .partition = job.partition,
         .work =
             [&](const Worker& worker) {
               return to_bytes(sum_slabs(worker, job, charges, task, plan, planes, !rehearses, ready.get()));
             },
         .collect =
             [&](const TaskOutput& output) {
               if (file) file->write([&](std::ostream& out) { out << output.body; });
               const auto note = from_bytes<SlabNote>(output.note);
               whole.figures.add(note.figures);
               whole.misfit.add(note.misfit);
             },
         .collect_remainder =
             [&](const std::string& bytes) { report.seconds = std::max(report.seconds, from_bytes<double>(bytes)); },
         .progress = progress,
         .scratch_folder = writes ? folder_of(job.path) : std::filesystem::temp_directory_path()});
    report.solved = {plan.method(), plan, whole.misfit.relative()};
    grade = kDone;
    if (!group.leads()) continue;
    if (plan.method() == Method::multilevel && !proven && is_wrong(report.solved.error, task.method.accuracy)) {
      grade = choose(plan);
      continue;
    }
    proven = true;
    if (rehearses) grade = plan.grade;
    if (job.approve) job.approve(report.solved);
    if (!file) continue;
    file->write([&](std::ostream& out) { job.writer.end(out, job.description, whole.figures); });
    file->commit();
  }
  return report;
}

}  // namespace molvolt
