// Experiments on the kernels and their settings.
#include <fmt/format.h>

#include <algorithm>
#include <ranges>

#include "compute/bench/experiments.hpp"
#include "compute/core/text.hpp"

namespace molvolt::lab {
namespace {

Tuner tuner_for(const Run& run) {
  run.result.kernel = run.task.kernel.variant->name;
  return {run.devices, run.charges, run.task, [&run](const std::vector<Trial>& trials, double done) {
            run.result.trials = trials;
            run.report(done);
          }};
}

std::string estimate_note(const Tuner& tuner) {
  return tuner.share() < 1 ? fmt::format(" The times are estimated from {:.2g} % of the grid.", 100 * tuner.share())
                           : "";
}

// Each thread's busy time in each partition, on as much of the grid as takes a moment.
Chart busy_times(const Run& run) {
  CpuDevice& cpu = run.devices.cpu();
  const int threads = cpu.pool().threads();
  Chart chart{.title = "Each thread's busy time", .x_label = "thread", .y_label = "busy (ms)"};
  StandaloneSum sum(cpu, run.charges);
  time_part(sum, run.task_for(cpu.fastest_kernel()), 0.1);
  for (const char* name : {"block", "cyclic", "simd"}) {
    SumTask task = run.task_for(*find_kernel(run.devices.ladder(), name));
    run.verified_seconds(task);
    task.grid = sum.map.grid();
    Series& series = chart.series.emplace_back(name == std::string("simd") ? "dynamic" : name);
    for (const WorkSpan& span : sum.trace(task, threads))
      series.add(span.worker + 1, 1e-6 * static_cast<double>(span.end - span.start));
    run.report(0.1 * static_cast<double>(chart.series.size()));
  }
  return chart;
}

double amdahl(double serial_share, double threads) { return 1 / (serial_share + (1 - serial_share) / threads); }

// Fits Amdahl's law by least squares in the speed-up, to a tenth of a percent.
double fit_serial_share(const Series& measured) {
  const auto misfit = [&](int thousandths) {
    double sum = 0;
    for (std::size_t n = 0; n < measured.x.size(); ++n)
      sum += std::pow(amdahl(thousandths / 1e3, measured.x[n]) - measured.y[n], 2);
    return sum;
  };
  return std::ranges::min(std::views::iota(0, 1001), {}, misfit) / 1e3;
}

}  // namespace

void climb_ladder(const Run& run) {
  const Ladder& ladder = run.devices.ladder();
  for (const KernelVariant* kernel : ladder) {
    run.result.rungs.push_back(run.measure(run.task_for(*kernel)));
    run.report(static_cast<double>(run.result.rungs.size()) / static_cast<double>(ladder.size()));
  }
  const auto time_of = [](const Rung& rung) { return rung.seconds > 0 ? rung.seconds : INFINITY; };
  const Rung& best = *std::ranges::min_element(run.result.rungs, {}, time_of);
  run.result.summary = fmt::format("The fastest of {} is {}.", counted(std::ssize(ladder), "kernel"), best.kernel);
}

void sweep_launch(const Run& run) {
  const auto axes = heat_axes(*run.task.kernel.variant, run.switches);
  if (axes.empty())
    throw std::runtime_error(fmt::format("the {} kernel has no launch parameters", run.task.kernel.variant->name));
  Tuner tuner = tuner_for(run);
  tuner.sweep(*axes.front(), *axes.back());
  run.result.summary = "The time of a map at each setting." + estimate_note(tuner);
}

void tune_launch(const Run& run) {
  const Stopwatch watch;
  Tuner tuner = tuner_for(run);
  const Trial best = run.switches.exhaustive ? tuner.search_exhaustively() : tuner.search();
  std::vector<Trial>& trials = run.result.trials;
  const KernelVariant& kernel = *run.task.kernel.variant;
  const double untuned = std::ranges::find(trials, kernel.defaults, &Trial::launch)->seconds;
  std::ranges::stable_partition(trials, [&](const Trial& trial) { return trial.launch == best.launch; });
  run.result.summary = fmt::format("The best of {}, found in {:.1f} s: {}.", counted(std::ssize(trials), "setting"),
                                   watch.seconds(), describe(KernelChoice{&kernel, best.launch}));
  if (untuned > 0)
    run.result.summary += fmt::format(" It takes {:.0f} % of the default's time.", 100 * best.seconds / untuned);
  run.result.summary += estimate_note(tuner);
}

void scale_threads(const Run& run) {
  run.result.charts = {busy_times(run),
                       {.title = "Speed-up with the dynamic partition", .x_label = "threads", .y_label = "speed-up"}};
  std::vector<Series>& lines =
      run.result.charts[1].series = {{"measured"}, {"Amdahl's law", Style::model}, {"ideal", Style::model}};
  const int most = run.devices.cpu().pool().threads();
  double alone = 0;
  for (int threads = 1;; threads = std::min(most, threads + std::max(1, threads / 3))) {
    Devices few(Backend::cpu, threads);
    const Run with_few{few, run.structure, run.charges, run.task, run.levels, run.switches, run.result, run.report};
    const SumTask task{run.task.grid, run.task.potential, with_defaults(few.fastest(Backend::cpu))};
    // Twice, since new threads take a while to find cores of their own.
    const double seconds = std::min(with_few.verified_seconds(task), with_few.verified_seconds(task));
    if (threads == 1) alone = seconds;
    lines[0].add(threads, alone / seconds);
    run.report(0.3 + 0.7 * threads / most);
    if (threads == most) break;
  }
  const double share = fit_serial_share(lines[0]);
  for (int threads = 1; threads <= most; ++threads) {
    lines[1].add(threads, amdahl(share, threads));
    lines[2].add(threads, threads);
  }
  run.result.summary = most == 1 ? "With one thread there is no scaling to measure."
                                 : fmt::format(
                                       "{} threads are {:.1f} times as fast as one. Amdahl's law fits that with a "
                                       "serial share of {:.1f} %, which also stands for threads that share a core.",
                                       most, lines[0].y.back(), 100 * share);
}

}  // namespace molvolt::lab
