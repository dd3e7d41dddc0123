#include "compute/bench/tuner.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "compute/bench/bench.hpp"

namespace molvolt {

Tuner::Tuner(Devices& devices, std::span<const PointCharge> charges, const SumTask& task, Listener listener)
    : sum_(devices.home_of(*task.kernel.variant), charges), task_(task), listener_(std::move(listener)) {
  const double longest_run = task.kernel.variant->backend == Backend::cuda ? 0.1 : 0.015;
  share_ = time_part(sum_, task, longest_run).share;
  task_.grid = sum_.map.grid();
  verifier_.emplace(devices.cpu(), charges, task_.grid, task.potential);
}

Trial Tuner::try_out(const LaunchSettings& launch) {
  task_.kernel.launch = launch;
  if (const auto obstacle = task_.kernel.obstacle(task_.potential.law)) return {.launch = launch, .problem = *obstacle};
  try {
    // The map is filled with NaN first, so that a kernel cannot pass the check on values that another wrote.
    sum_.map.upload(task_.grid, std::vector<float>(task_.grid.points(), NAN));
    sum_.sum_at_once(task_);
  } catch (const KernelFault& fault) {
    return {.launch = launch, .problem = fault.what()};
  }
  const std::optional<double> error = verifier_.value().error_of(sum_.map.download().data());
  if (is_wrong(error)) return {.launch = launch, .problem = describe_wrong(error.value_or(0))};
  return {launch, median({sum_.sum_at_once(task_), sum_.sum_at_once(task_), sum_.sum_at_once(task_)}) / share_,
          error.value_or(0)};
}

double Tuner::seconds_of(const LaunchSettings& launch, double done) {
  auto trial = std::ranges::find(trials_, launch, &Trial::launch);
  if (trial == trials_.end()) {
    trial = trials_.insert(trials_.end(), try_out(launch));
    listener_(trials_, done);
  }
  return trial->problem.empty() ? trial->seconds : INFINITY;
}

std::vector<LaunchSettings> Tuner::all_settings() const {
  std::vector<LaunchSettings> all{task_.kernel.variant->defaults};
  for (const Tunable& tunable : task_.kernel.variant->tunables) {
    std::vector<LaunchSettings> wider;
    for (LaunchSettings launch : all) {
      for (const int value : tunable.choices) {
        launch.*tunable.field = value;
        wider.push_back(launch);
      }
    }
    all = std::move(wider);
  }
  return all;
}

void Tuner::sweep(const Tunable& first, const Tunable& second) {
  LaunchSettings launch = task_.kernel.launch;
  const auto cells = static_cast<double>(first.choices.size() * second.choices.size());
  for (const int row : second.choices) {
    for (const int column : first.choices) {
      launch.*second.field = row;
      launch.*first.field = column;
      seconds_of(launch, static_cast<double>(trials_.size() + 1) / cells);
    }
  }
}

// The default and the fastest few are timed again, in turns, so that luck does not decide.
Trial Tuner::run_off() {
  constexpr std::size_t kFinalists = 6;
  std::vector<Trial*> finalists;
  for (Trial& trial : trials_)
    if (trial.problem.empty()) finalists.push_back(&trial);
  if (finalists.empty()) throw std::runtime_error("no launch setting works: " + trials_.front().problem);
  std::ranges::sort(finalists, {}, [&](const Trial* trial) {
    return trial->launch == task_.kernel.variant->defaults ? 0 : trial->seconds;
  });
  finalists.resize(std::min(finalists.size(), kFinalists));
  std::vector<std::vector<double>> seconds(finalists.size());
  const Stopwatch watch;
  for (int round = 0; round < 3 || (round < 15 && watch.seconds() < 0.5); ++round) {
    for (std::size_t n = 0; n < finalists.size(); ++n)
      seconds[n].push_back(
          sum_.sum_at_once({task_.grid, task_.potential, {task_.kernel.variant, finalists[n]->launch}}) / share_);
  }
  for (std::size_t n = 0; n < finalists.size(); ++n) finalists[n]->seconds = median(seconds[n]);
  listener_(trials_, 1);
  return **std::ranges::min_element(finalists, {}, &Trial::seconds);
}

Trial Tuner::search_exhaustively() {
  const std::vector<LaunchSettings> all = all_settings();
  for (const LaunchSettings& launch : all)
    seconds_of(launch, static_cast<double>(trials_.size() + 1) / static_cast<double>(all.size()));
  return run_off();
}

// First one parameter at a time, until none gains. Then, as time allows, whatever the single changes suggest is close.
Trial Tuner::search() {
  constexpr double kSecondsToSpend = 2, kClose = 1.12, kRealGain = 0.99;
  const Stopwatch watch;
  const auto time = [&](const LaunchSettings& launch) {
    return seconds_of(launch, 1 - std::exp(-watch.seconds() / kSecondsToSpend));
  };
  const std::vector<Tunable>& tunables = task_.kernel.variant->tunables;
  LaunchSettings best = task_.kernel.variant->defaults;
  const auto with = [&](const Tunable& tunable, int value) {
    LaunchSettings launch = best;
    launch.*tunable.field = value;
    return launch;
  };
  time(best);
  for (LaunchSettings before; std::exchange(before, best) != best;) {
    for (const Tunable& tunable : tunables)
      for (const int value : tunable.choices)
        if (time(with(tunable, value)) < kRealGain * time(best)) best = with(tunable, value);
  }

  std::vector<std::pair<double, LaunchSettings>> hopeful;
  for (const LaunchSettings& launch : all_settings()) {
    double slowdown = 1;
    for (const Tunable& tunable : tunables) slowdown *= time(with(tunable, launch.*tunable.field)) / time(best);
    if (slowdown < kClose) hopeful.emplace_back(slowdown, launch);
  }
  std::ranges::sort(hopeful, {}, [](const auto& pair) { return pair.first; });
  for (const auto& [slowdown, launch] : hopeful)
    if (watch.seconds() < kSecondsToSpend) time(launch);
  return run_off();
}

}  // namespace molvolt
