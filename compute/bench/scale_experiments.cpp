// Experiments on large jobs: the two methods against size, and several devices on one map.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "compute/bench/experiments.hpp"
#include "compute/core/text.hpp"
#include "compute/device/cuda_device.hpp"
#include "compute/field/accuracy.hpp"
#include "compute/io/mrc.hpp"
#include "compute/parallel/shared_map.hpp"

namespace molvolt::lab {
namespace {

// The atoms in a cube about the molecule's middle, with copies of it on all sides.
std::vector<PointCharge> fill_cube(std::span<const PointCharge> molecule, double side) {
  constexpr double kLeastPitch = 10;  // Å
  std::vector<Vec3d> positions;
  for (const PointCharge& atom : molecule) positions.push_back(atom.position().as<double>());
  const Box box = bounding_box(positions);
  Vec3d pitch;
  Vec3<int> reach;
  for (int axis = 0; axis < 3; ++axis) {
    pitch[axis] = std::max(box.high[axis] - box.low[axis] + 1, kLeastPitch);
    reach[axis] = static_cast<int>(std::lround(side / 2 / pitch[axis]));
  }
  std::vector<PointCharge> atoms;
  const auto add_copy = [&](const Vec3d& timing) {
    for (std::size_t n = 0; n < positions.size(); ++n) {
      const Vec3d at = positions[n] - box.centre() + timing;
      if (std::max({std::abs(at.x), std::abs(at.y), std::abs(at.z)}) < side / 2 && molecule[n].charge != 0)
        atoms.push_back(point_charge(at, molecule[n].charge));
    }
  };
  for (int i = -reach.x; i <= reach.x; ++i)
    for (int j = -reach.y; j <= reach.y; ++j)
      for (int k = -reach.z; k <= reach.z; ++k) add_copy({i * pitch.x, j * pitch.y, k * pitch.z});
  return atoms;
}

std::vector<DeviceName> usual_workers(Devices& devices) {
  return parse_devices(!devices.has_gpu() ? "cpu,cpu" : count_cuda_devices() == 1 ? "0,0,cpu" : "all,cpu");
}

}  // namespace

void compare_methods(const Run& run) {
  constexpr double kSpacing = 0.5, kLongestSeconds = 0.12;
  constexpr BenchLimits kBrief{.longest_run = 0.05, .part_seconds = 0.03, .enough_seconds = 0.02};
  Device& device = run.devices.chosen();
  run.result.charts = {{"Time by the size of the job",
                        "atoms",
                        "time (ms)",
                        true,
                        true,
                        {},
                        {{"direct"}, {"direct, estimated", Style::model}, {"multilevel"}}},
                       {"Error against float64",
                        "atoms",
                        "relative error",
                        true,
                        true,
                        {},
                        {{"direct"}, {"", Style::model}, {"multilevel"}}}};
  std::vector<Series>& times = run.result.charts[0].series;
  double direct = 0;
  double multilevel = 0;
  Index atoms = 0;
  Index ahead_from = 0;
  for (Index side = 24; side <= 560 && multilevel < kLongestSeconds; side += side / 3) {
    const double half = kSpacing * static_cast<double>(side - 1) / 2;
    const std::vector<PointCharge> charges = fill_cube(run.charges, 2 * half);
    if (charges.empty()) continue;
    atoms = std::ssize(charges);
    for (const Method method : {Method::direct, Method::multilevel}) {
      const SumTask task{{{side, side, side}, {-half, -half, -half}, {kSpacing, kSpacing, kSpacing}},
                         run.task.potential,
                         with_defaults(device.fastest_kernel()),
                         {method}};
      const BenchResult measured = bench(device, charges, task, run.devices.cpu(), [](double) { return true; }, kBrief);
      const int line = method == Method::direct ? 0 : 2;
      const bool estimated = measured.timing.share < 1;
      if (estimated && times[1].x.empty() && !times[0].x.empty()) times[1].add(times[0].x.back(), times[0].y.back());
      (line == 0 ? direct : multilevel) = measured.timing.seconds;
      times[line + (estimated ? 1 : 0)].add(static_cast<double>(atoms), 1e3 * measured.timing.seconds);
      if (measured.error) run.result.charts[1].series[line].add(static_cast<double>(atoms), *measured.error);
    }
    ahead_from = multilevel >= direct ? 0 : ahead_from > 0 ? ahead_from : atoms;
    run.report(std::log2(side) / 9);
  }
  run.result.summary = fmt::format(
      "Cubes cut from copies of this molecule, with points {} Å apart, on the {}. Multilevel summation is ahead {}.",
      kSpacing, device.name(),
      ahead_from == 0 ? "at no size that was tried"
                      : fmt::format("from {}, and {:.3g} times as fast at {}", counted(ahead_from, "atom"),
                                    direct / multilevel, counted(atoms, "atom")));
}

void time_workers(const Run& run) {
  constexpr double kCpuSeconds = 0.5;
  const std::vector<DeviceName> names =
      run.switches.workers.empty() ? usual_workers(run.devices) : parse_devices(run.switches.workers);
  const int threads = std::max(1, run.devices.cpu().pool().threads() / static_cast<int>(names.size()));
  // The calling thread goes back to its own GPU, however this ends.
  const std::unique_ptr<Device, void (*)(Device*)> rebind(&run.devices.chosen(), [](Device* own) { own->bind(); });
  Devices first(names[0].backend, threads, names[0].number);
  WorkerGroup group(first, names, threads);

  // Over the whole box, but so coarsely that a CPU's share is soon done.
  SumTask task = run.task_for(run.devices.fastest(Backend::cpu));
  task.grid = coarsened(task.grid, std::max(1.0, std::cbrt(run.verified_seconds(task) / kCpuSeconds)));
  task.kernel = with_defaults(first.chosen().fastest_kernel());
  SharedMap order{run.charges, task, {task.grid}, *run.structure, kMrcWriter, {}, cpu::Partition::cyclic};
  const auto share = [&] {
    const MapReport report = share_map(group, order, [](double) { return true; });
    if (is_wrong(report.solved.error)) throw KernelFault(describe_wrong(report.solved.error.value_or(0)));
    return report.timings;
  };
  share();  // loads the kernels
  const Vec3<Index>& shape = task.grid.shape;
  run.result.summary = fmt::format(
      "The direct sum on {} × {} × {} points, in slabs. The map is done when the slowest worker is:", shape.x, shape.y,
      shape.z);
  for (const Choice<cpu::Partition>& partition : kPartitions) {
    order.partition = partition.value;
    Chart chart{.title = partition.name, .x_label = "busy (ms)", .series = {{"", Style::bars}}};
    for (const WorkerTiming& timing : share()) {
      chart.categories.push_back(
          fmt::format("{}: {}", describe(names[chart.categories.size()]), counted(timing.tasks, "slab")));
      chart.series[0].x.push_back(1e3 * timing.seconds);
    }
    run.result.summary += fmt::format(" {} {:.3g} ms{}", partition.name, std::ranges::max(chart.series[0].x),
                                      &partition == &kPartitions.back() ? '.' : ',');
    run.result.charts.push_back(std::move(chart));
    run.report(static_cast<double>(run.result.charts.size()) / kPartitions.size());
  }
}

}  // namespace molvolt::lab
