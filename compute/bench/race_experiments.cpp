// Experiments that set the GPU against the CPU, and on the way between them.
#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "compute/bench/experiments.hpp"
#include "compute/core/text.hpp"
#include "compute/device/device_array.hpp"
#include "compute/device/instruments.hpp"
#include "compute/platform/optional_libraries.hpp"

namespace molvolt::lab {
namespace {

// The median of a few runs after a first, by the wall clock.
template <class Work>
double wall_seconds(Work work) {
  work();
  std::vector<double> seconds;
  for (const Stopwatch all; seconds.size() < 3 || (seconds.size() < 41 && all.seconds() < 0.02);) {
    const Stopwatch watch;
    work();
    seconds.push_back(watch.seconds());
  }
  return median(seconds);
}

// The box of the job, with this many points along each axis.
Grid regridded(const Grid& grid, const Vec3<Index>& shape) {
  Grid result{shape, grid.origin, grid.spacing};
  for (int axis = 0; axis < 3; ++axis) {
    result.spacing[axis] *= static_cast<double>(grid.shape[axis]) / static_cast<double>(shape[axis]);
    result.origin[axis] += (result.spacing[axis] - grid.spacing[axis]) / 2;
  }
  return result;
}

// A band of the slice gives one row of the picture.
void fill_slice(const Run& run, const SumTask& task, Race::Runner& runner) {
  const Index each = task.grid.shape.y / Race::kSide;
  Device& device = run.devices.home_of(*task.kernel.variant);
  StandaloneSum sum(device, run.charges);
  std::vector<float> line(task.grid.shape.z);
  for (Index row = 0; row < Race::kSide; ++row) {
    const Grid band{{1, each, task.grid.shape.z}, task.grid.point(0, row * each, 0), task.grid.spacing};
    const double seconds = sum.sum_at_once({band, task.potential, task.kernel});
    device.copy(line.data(), sum.map.values(), std::ssize(line) * Index{sizeof(float)});
    runner.finishes.push_back(seconds + (row > 0 ? runner.finishes.back() : 0));
    for (Index column = 0; column < Race::kSide; ++column) runner.picture.push_back(line[column * each]);
    run.report(static_cast<double>(row + 1) / Race::kSide);
  }
}

// Times a transform and its inverse, which together must give the values times their number.
void time_transforms(const Run& run, Chart& chart) {
  for (int side = 8; side <= 256 && (chart.series[0].y.empty() || chart.series[0].y.back() < 3e4); side *= 2) {
    const Vec3<int> shape{side, side, side};
    std::vector<float> first(count_of(shape));
    for (std::size_t n = 0; n < first.size(); ++n) first[n] = static_cast<float>(n % 7);
    for (int line = 0; line < 3; ++line) {
      Device& device = line == 0 ? run.devices.cpu() : run.devices.chosen();
      DeviceArray<float> values(device);
      DeviceArray<float> result(device);
      DeviceArray<Wave<float>> waves(device);
      values.upload(first);
      result.resize(values.size());
      waves.resize(count_of(spectrum_of(shape)));
      std::vector<float> last(first.size());
      const std::unique_ptr<Fft> fft = device.make_fft(shape);
      double alone = INFINITY;
      const double whole = wall_seconds([&] {
        if (line == 2) values.upload(first);
        alone = std::min(alone, device.timed([&] {
          fft->forward(values.data(), waves.data());
          fft->backward(waves.data(), result.data());
        }));
        if (line == 2) result.copy_to(last.data());
      });
      result.copy_to(last.data());
      const auto count = static_cast<float>(first.size());
      if (!std::ranges::equal(first, last, [&](float a, float b) { return std::abs(a - b / count) < 1e-3; }))
        throw std::runtime_error("a Fourier transform is wrong");
      chart.series[line].add(count, 1e6 * (line == 1 ? alone : whole));
    }
    run.report(1);
  }
}

std::string evaluations_in_words(double count) {
  if (count < 1e6) return counted(std::llround(count), "evaluation");
  return count < 1e9 ? fmt::format("{:.1f} million evaluations", count / 1e6)
                     : fmt::format("{:.1f} billion evaluations", count / 1e9);
}

}  // namespace

void run_race(const Run& run) {
  constexpr double kSlowerSeconds = 5;
  constexpr Index kMostPerRow = 256;
  std::array tasks{run.task, run.task_for(run.devices.rival_of(*run.task.kernel.variant))};
  std::array seconds{run.verified_seconds(tasks[0]), run.verified_seconds(tasks[1])};
  if (seconds[0] > seconds[1]) std::ranges::reverse(tasks);  // the slower one last, so that it can be watched
  const double points = kSlowerSeconds / std::ranges::max(seconds) * static_cast<double>(run.task.grid.points());
  const Index side = Race::kSide * std::clamp<Index>(std::llround(std::sqrt(points) / Race::kSide), 1, kMostPerRow);
  run.result.summary = fmt::format(
      "A slice across x, of {0} × {0} points. Each has the machine to itself, and is shown at the rate that it had.",
      side);
  for (const SumTask& task : tasks) {
    const KernelVariant& kernel = *task.kernel.variant;
    run.result.race.runners.push_back({fmt::format("{} on {}", kernel.name, run.devices.name_of_device(kernel))});
  }
  for (std::size_t n = 0; n < tasks.size(); ++n) {
    tasks[n].grid = regridded(run.task.grid, {1, side, side});
    fill_slice(run, tasks[n], run.result.race.runners[n]);
  }
}

void time_transfers(const Run& run) {
  constexpr Index kLargest = Index{1} << 26;
  Device& gpu = run.devices.chosen();
  const DeviceMemory on_card = gpu.allocate(kLargest);
  const DeviceMemory pinned = gpu.instruments()->allocate_pinned(kLargest);
  std::vector<char> pageable(kLargest);
  const std::vector<Series> lines{
      {"pinned, to the card"}, {"pinned, from it"}, {"pageable, to the card"}, {"pageable, from it"}};
  run.result.charts = {{"Latency", "bytes", "time (µs)", true, true, {}, lines},
                       {"Bandwidth", "bytes", "GB/s", true, false, {}, lines}};
  for (Index bytes = 4; bytes <= kLargest; bytes *= 4) {
    for (int n = 0; n < 4; ++n) {
      void* host = n < 2 ? pinned.get() : pageable.data();
      const double seconds =
          wall_seconds([&] { gpu.copy(n % 2 == 0 ? on_card.get() : host, n % 2 == 0 ? host : on_card.get(), bytes); });
      run.result.charts[0].series[n].add(static_cast<double>(bytes), 1e6 * seconds);
      run.result.charts[1].series[n].add(static_cast<double>(bytes), 1e-9 * static_cast<double>(bytes) / seconds);
    }
    run.report(std::log2(bytes) / std::log2(kLargest));
  }
  const std::vector<Series>& rates = run.result.charts[1].series;
  run.result.summary = fmt::format(
      "The smallest copy takes {:.1f} µs. Large ones leave the card at {:.1f} GB/s for pinned memory and {:.1f} GB/s "
      "for pageable. This map is {:.1f} MB.",
      run.result.charts[0].series[1].y.front(), rates[1].y.back(), rates[3].y.back(),
      4e-6 * static_cast<double>(run.task.grid.points()));
}

void find_crossover(const Run& run) {
  std::array tasks{run.task_for(run.devices.fastest(Backend::cpu)), run.cuda_task()};
  for (const SumTask& task : tasks) run.verified_seconds(task);
  run.result.charts = {{"Time by the size of the job",
                        "evaluations",
                        "time (µs)",
                        true,
                        true,
                        {},
                        {{"CPU"}, {"GPU, kernel alone"}, {"GPU, with transfers"}}}};
  std::vector<Series>& lines = run.result.charts[0].series;
  // The job grows as a molecule does: more of its atoms, and more points with them.
  for (Index side = 2; side <= 256 && (lines[0].y.empty() || lines[0].y.back() < 3e4); side += ceil_div(side, 4)) {
    const auto charges = run.charges.first(std::clamp<std::size_t>(side * side, 1, run.charges.size()));
    for (SumTask& task : tasks) task.grid = regridded(run.task.grid, {side, side, side});
    StandaloneSum on_cpu(run.devices.cpu(), charges);
    StandaloneSum on_gpu(run.devices.chosen(), charges);
    double kernel_alone = INFINITY;
    const double with_transfers = wall_seconds([&] {
      on_gpu.charges.upload(charges);
      kernel_alone = std::min(kernel_alone, on_gpu.sum_at_once(tasks[1]));
      on_gpu.map.download();
    });
    const auto evaluations = static_cast<double>(std::ssize(charges) * tasks[0].grid.points());
    lines[0].add(evaluations, 1e6 * wall_seconds([&] { on_cpu.sum_at_once(tasks[0]); }));
    lines[1].add(evaluations, 1e6 * kernel_alone);
    lines[2].add(evaluations, 1e6 * with_transfers);
    run.report(std::log2(side) / 7);
  }
  const auto ahead_from = [&](const Series& gpu) {
    std::size_t n = gpu.y.size();
    while (n > 0 && gpu.y[n - 1] < lines[0].y[n - 1]) --n;
    return n == gpu.y.size() ? "at no size that was tried"
           : n == 0          ? "at every size"
                             : "from " + evaluations_in_words(gpu.x[n]);
  };
  run.result.summary =
      fmt::format("The GPU's kernel is ahead {}; with its transfers, {}. This map has {}.", ahead_from(lines[1]),
                  ahead_from(lines[2]), evaluations_in_words(run.result.evaluations));
  Chart transforms{"A Fourier transform and its inverse",
                   "points",
                   "time (µs)",
                   true,
                   true,
                   {},
                   {{"CPU, PocketFFT"}, {"GPU, cuFFT alone"}, {"GPU, with transfers"}}};
  try {
    if (!kCufft.is_there()) throw std::runtime_error("cuFFT was not found");
    time_transforms(run, transforms);
    run.result.charts.push_back(transforms);
  } catch (const std::runtime_error& error) {
    run.result.summary += fmt::format(" The FFT cannot be measured: {}.", error.what());
  }
}

}  // namespace molvolt::lab
