// Experiments on the CUDA device.
#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "compute/bench/experiments.hpp"
#include "compute/device/instruments.hpp"

namespace molvolt::lab {
namespace {

Instruments& instruments_of(const Run& run) { return *run.devices.chosen().instruments(); }

// Calls `visit` with the task of each CUDA kernel of ours.
template <class Visit>
void for_cuda_rungs(const Run& run, Visit visit) {
  const auto kernels = run.devices.chosen().kernels();
  for (std::size_t n = 0; n < kernels.size(); ++n) {
    visit(run.task_for(kernels[n]));
    run.report(static_cast<double>(n + 1) / static_cast<double>(kernels.size()));
  }
}

Chart timeline(const std::vector<WorkSpan>& spans, int multiprocessors, std::string& summary) {
  const auto first = std::ranges::min(spans, {}, &WorkSpan::start).start;
  const auto at = [&](unsigned long long time) { return 1e-6 * static_cast<double>(time - first); };
  // Blocks that share a multiprocessor are drawn side by side.
  std::map<int, std::vector<unsigned long long>> lanes;
  std::vector<std::size_t> lane_of;
  std::size_t widest = 1;
  for (const WorkSpan& span : spans) {
    auto& ends = lanes[span.worker];
    const auto free = std::ranges::find_if(ends, [&](auto end) { return end <= span.start; });
    lane_of.push_back(free - ends.begin());
    (free == ends.end() ? ends.emplace_back() : *free) = span.end;
    widest = std::max(widest, ends.size());
  }
  Series blocks{"blocks", Style::spans};
  for (std::size_t n = 0; n < spans.size(); ++n) {
    blocks.x.insert(blocks.x.end(), {at(spans[n].start), at(spans[n].end)});
    blocks.y.push_back(spans[n].worker + static_cast<double>(lane_of[n]) / static_cast<double>(widest));
  }
  const double end = std::ranges::max(blocks.x);
  double idle = end * static_cast<double>(multiprocessors - std::ssize(lanes));
  for (const auto& [worker, ends] : lanes) idle += end - at(std::ranges::max(ends));
  summary = fmt::format(
      "{} blocks ran on {} multiprocessors, up to {} at a time on each. In the tail, multiprocessors stand idle for "
      "{:.1f} % of the whole.",
      spans.size(), lanes.size(), widest, 100 * idle / end / multiprocessors);
  return {
      .title = "Blocks over time", .x_label = "time (ms)", .y_label = "multiprocessor", .series = {std::move(blocks)}};
}

}  // namespace

void explain_occupancy(const Run& run) {
  SumTask task = run.cuda_task();
  const KernelVariant& kernel = *task.kernel.variant;
  const int chosen = task.kernel.launch.block_size;
  const std::array<const char*, 3> names{"registers", "shared memory", "block size"};
  run.result.charts = {
      {.title = "Occupancy, and what each resource would allow",
       .x_label = "block size (threads)",
       .y_label = "% of a multiprocessor's threads",
       .log_x = true,
       .series = {{"occupancy"}, {names[0], Style::model}, {names[1], Style::model}, {names[2], Style::model}}},
      {.title = "Speed",
       .x_label = "block size (threads)",
       .y_label = "10¹² evaluations a second",
       .log_x = true,
       .series = {{"measured"}}}};
  const std::vector<int>& sizes = kernel.tunables.front().choices;
  for (const int size : sizes) {
    task.kernel.launch.block_size = size;
    const Occupancy found = kernel.occupancy(task.potential.law, task.kernel.launch);
    const std::array limits{found.by_registers, found.by_shared_memory, found.by_block_size};
    const auto* const least = std::ranges::min_element(limits);
    // 110 is off the chart's scale.
    const auto percent = [&](int blocks) { return std::min(110.0, 100.0 * blocks * size / found.most_threads); };
    run.result.charts[0].series[0].add(size, percent(*least));
    for (std::size_t n = 0; n < limits.size(); ++n) run.result.charts[0].series[n + 1].add(size, percent(limits[n]));
    if (size == chosen) {
      run.result.summary = fmt::format(
          "With {} threads of {} registers, a multiprocessor holds {} blocks: {:.0f} % occupancy, limited by {}.", size,
          found.registers, *least, percent(*least), *least == limits[2] ? names[2] : names[least - limits.begin()]);
    }
    if (const Rung rung = run.measure(task); rung.seconds > 0)
      run.result.charts[1].series[0].add(size, 1e-12 * run.result.evaluations / rung.seconds);
    run.report(static_cast<double>(run.result.charts[0].series[0].x.size()) / static_cast<double>(sizes.size()));
  }
}

void draw_roofline(const Run& run) {
  const Roofs roofs = instruments_of(run).measure_roofs();
  const double roots = run.devices.chosen().measure_ceiling().value_or(0);
  Chart& chart = run.result.charts.emplace_back(Chart{.title = "Roofline",
                                                      .x_label = "FLOP for each byte asked of global memory",
                                                      .y_label = "GFLOP/s",
                                                      .log_x = true,
                                                      .log_y = true});
  constexpr double kLeft = 0.1, kRight = 1e4;
  const auto slope = [&](const char* name, double bytes) {
    chart.series.push_back({fmt::format("{}: {:.2f} TB/s", name, bytes / 1e12),
                            Style::model,
                            {kLeft, roofs.flops / bytes},
                            {kLeft * bytes / 1e9, roofs.flops / 1e9}});
  };
  const auto level = [&](const std::string& name, double flops) {
    chart.series.push_back({name, Style::model, {flops / roofs.cache, kRight}, {flops / 1e9, flops / 1e9}});
  };
  slope("memory", roofs.memory);
  slope("L1 cache", roofs.cache);
  level(fmt::format("FMA: {:.1f} TFLOP/s", roofs.flops / 1e12), roofs.flops);
  level(fmt::format("roots: {:.2f} T/s", roots / 1e12), roots * kFlopsPerEvaluation);
  Series& rungs = chart.series.emplace_back("kernels", Style::points);
  run.result.summary = fmt::format(
      "The roofs are measured on this card. An evaluation counts as the plain formula's {} FLOP, however few a kernel "
      "spends, and the bytes are counted from its loads and stores. A kernel above the memory's roof is fed by the "
      "caches.",
      kFlopsPerEvaluation);
  for_cuda_rungs(run, [&](const SumTask& task) {
    const Rung rung = run.measure(task);
    if (rung.seconds == 0) return;
    const double bytes = task.kernel.variant->bytes_per_evaluation(task.kernel.launch) +
                         sizeof(float) / static_cast<double>(run.charges.size());
    rungs.add(kFlopsPerEvaluation / bytes, kFlopsPerEvaluation * run.result.evaluations / rung.seconds / 1e9);
    rungs.labels.push_back(rung.kernel);
  });
}

void trace_blocks(const Run& run) {
  constexpr Index kMostBlocks = 12'000;
  SumTask task = run.cuda_task();
  run.verified_seconds(task);
  Instruments& card = instruments_of(run);
  const int all = card.multiprocessors();
  StandaloneSum sum(run.devices.chosen(), run.charges);
  constexpr double kSecondsOnOne = 0.25;  // multiprocessor; the others are held that long, which a watchdog must allow
  time_part(sum, task, kSecondsOnOne / all);
  task.grid = sum.map.grid();
  std::vector<WorkSpan> spans = sum.trace(task, kMostBlocks);
  for (; std::ssize(spans) == kMostBlocks && task.grid.points() > task.grid.shape.z;
       spans = sum.trace(task, kMostBlocks))
    task.grid = middle_part(task.grid, task.grid.points() / 2);
  std::ranges::sort(spans, {}, &WorkSpan::start);
  run.result.charts = {timeline(spans, all, run.result.summary),
                       {.title = "Speed as multiprocessors are withheld",
                        .x_label = "multiprocessors left",
                        .y_label = "speed-up over one",
                        .series = {{"measured"}, {"ideal", Style::model, {1, 1.0 * all}, {1, 1.0 * all}}}}};
  if (task.grid != run.task.grid)
    run.result.summary +=
        fmt::format(" This is {:.2g} % of the grid.",
                    100.0 * static_cast<double>(task.grid.points()) / static_cast<double>(run.task.grid.points()));

  // Every speed-up is against the time on one multiprocessor. If that were one slow run's, the others would seem better
  // than ideal, so it is the least that any run implies.
  Series& measured = run.result.charts[1].series[0];
  std::vector<double> times;
  double on_one = INFINITY;
  for (int left = 1;; left = std::min(all, left + std::max(1, all / 44))) {
    double& seconds = times.emplace_back();
    card.withhold(all - left, [&] {
      seconds = sum.sum_at_once(task);
      for (int again = 0; again < 3 && (again + 2) * seconds < 2 * kSecondsOnOne; ++again)
        seconds = std::min(seconds, sum.sum_at_once(task));
    });
    on_one = std::min(on_one, left * seconds);
    measured.add(left, 0);
    std::ranges::transform(times, measured.y.begin(), [&](double time) { return on_one / time; });
    run.report(1.0 * left / all);
    if (left == all) break;
  }
  if (times[0] > 1.1 * on_one)
    run.result.summary += fmt::format(" The run on one multiprocessor was {:.0f} % slower than the others imply.",
                                      100 * (times[0] / on_one - 1));
}

void measure_energy(const Run& run) {
  constexpr double kSettleSeconds = 0.2, kSeconds = 0.6;
  run.result.rungs.push_back(run.measure(run.task_for(run.devices.fastest(Backend::cpu))));
  run.result.summary = "The CPU's energy cannot be measured.";
  if (!run.devices.has_gpu()) return;
  Instruments& card = instruments_of(run);
  run.result.summary += card.joules()
                            ? " The card's is NVML's count for the whole board, while a kernel runs without a break."
                            : " Nor can the card's: NVML does not report it.";
  StandaloneSum sum(run.devices.chosen(), run.charges);
  for_cuda_rungs(run, [&](SumTask task) {
    Rung& rung = run.result.rungs.emplace_back(run.measure(task));
    if (rung.seconds == 0 || !card.joules()) return;
    time_part(sum, task, 0.005);
    task.grid = sum.map.grid();
    // The counter moves in steps, so the power is taken from one step to a later one.
    const auto run_until_step = [&](double least_seconds) {
      const Stopwatch watch;
      while (watch.seconds() < least_seconds) sum.sum_at_once(task);
      const std::optional<double> before = card.joules();
      std::optional<double> now = before;
      for (; now == before && watch.seconds() < least_seconds + 1; now = card.joules())
        for (const Stopwatch burst; burst.seconds() < 0.01;) sum.sum_at_once(task);
      return now.value_or(0);
    };
    const double start = run_until_step(kSettleSeconds);
    const Stopwatch watch;
    const double joules = run_until_step(kSeconds) - start;
    rung.joules = std::max(0.0, joules / watch.seconds() * rung.seconds);
  });
}

}  // namespace molvolt::lab
