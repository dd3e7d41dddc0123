#include "compute/bench/step_tuner.hpp"

#include <algorithm>

#include "compute/cpu/stepper.hpp"

namespace molvolt {

const std::vector<Tunable>& step_tunables() {
  static const std::vector<Tunable> tunables{
      {"step-block-size",
       "Block size",
       "Threads in a block of the pair kernels.",
       &LaunchSettings::block_size,
       {32, 64, 128, 256}},
      {"step-tile-atoms",
       "Atoms per tile",
       "Atoms that a warp's 32 meet at a time. Fewer give more warps, which a small system needs to fill the card.",
       &LaunchSettings::tile_atoms,
       {2, 4, 8, 16, 32}}};
  return tunables;
}

bool is_step_launch(const LaunchSettings& launch) {
  return std::ranges::all_of(step_tunables(), [&](const Tunable& tunable) {
    return launch.*tunable.field == 0 || std::ranges::count(tunable.choices, launch.*tunable.field) > 0;
  });
}

double time_step(Simulation& run) {
  constexpr double kTimedSeconds = 0.008;
  const Index steps = std::clamp<Index>(std::llround(kTimedSeconds / run.advance(1)), 1, 200);
  const Index batch = steps > 50 ? steps / 50 * 50 : steps;
  double best = INFINITY;
  for (int round = 0; round < 3; ++round) best = std::min(best, run.advance(batch) / static_cast<double>(batch));
  return best;
}

std::vector<Trial> tune_step(Simulation& run, CpuDevice& cpu, const Tuner::Listener& listener) {
  constexpr double kMostError = 1e-4;
  DynamicsSettings settings = run.system().settings;
  const RunState start = run.observe();
  const auto reference = cpu::make_stepper(cpu.pool(), run.system(), cpu::Precision::float64);
  reference->set_state(start.state);
  const Forces exact = reference->forces();

  const std::vector<int>& blocks = step_tunables()[0].choices;
  const std::vector<int>& tiles = step_tunables()[1].choices;
  std::vector<Trial> trials;
  for (std::size_t n = 0; n < blocks.size() * tiles.size(); ++n) {
    settings.launch = {blocks[n / tiles.size()], tiles[n % tiles.size()]};
    run.adjust(settings);
    run.restore(start);
    Trial& trial = trials.emplace_back(
        Trial{.launch = settings.launch, .error = relative_error(run.observe().forces.on_atoms, exact.on_atoms)});
    if (trial.error < kMostError) trial.seconds = time_step(run);
    if (trial.seconds == 0) trial.problem = "its forces are wrong";
    listener(trials, static_cast<double>(n + 1) / static_cast<double>(blocks.size() * tiles.size()));
  }
  std::ranges::sort(trials, {}, [](const Trial& trial) { return trial.seconds > 0 ? trial.seconds : INFINITY; });
  if (trials[0].seconds == 0) throw std::runtime_error("no setting gives the right forces");
  return trials;
}

}  // namespace molvolt
