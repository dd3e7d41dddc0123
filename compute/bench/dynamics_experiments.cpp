// Experiments on a step of dynamics. Each has a run of its own, from the molecule's file.
#include <fmt/format.h>

#include "compute/bench/experiments.hpp"
#include "compute/bench/step_tuner.hpp"

namespace molvolt::lab {
namespace {

void settle_in(Simulation& simulation, const Run& run) {
  constexpr Index kSteps = 100;
  if (run.structure->report || run.structure->is_solvated)
    simulation.minimise(kSteps, [&](double done) { return run.report(done / 4), true; });
  simulation.observe();
}

DynamicsSettings at_constant_volume(DynamicsSettings settings) {
  settings.pressure_bar = 0;
  return settings;
}

}  // namespace

void split_step(const Run& run) {
  Simulation simulation(run.devices.chosen(), *run.structure, at_constant_volume(run.switches.dynamics));
  settle_in(simulation, run);
  const double whole = time_step(simulation);
  run.report(0.5);
  Chart chart{"A step's time by kernel", "time (µs)", "", false, false, {}, {{"alone", Style::bars}}};
  double sum = 0;
  for (const StageTime& stage : simulation.time_stages(std::clamp<Index>(std::llround(0.3 / whole), 10, 300))) {
    chart.categories.push_back(stage.name);
    chart.series[0].x.push_back(1e6 * stage.seconds);
    sum += stage.seconds;
  }
  run.result.charts = {chart};
  run.result.summary = fmt::format("A step in {} takes {:.1f} µs on the {}.",
                                   kSolvents[static_cast<int>(run.switches.dynamics.solvent)].name, 1e6 * whole,
                                   run.devices.chosen().name());
  if (run.devices.has_gpu())
    run.result.summary +=
        fmt::format(" Timed one after another, its kernels take {:.1f} µs; in a run they overlap.", 1e6 * sum);
}

void tune_dynamics(const Run& run) {
  Simulation simulation(run.devices.chosen(), *run.structure, at_constant_volume(run.switches.dynamics));
  settle_in(simulation, run);
  run.result.kernel = "step";
  run.result.trials =
      tune_step(simulation, run.devices.cpu(), [&](const std::vector<Trial>&, double done) { run.report(done); });
  const Trial& best = run.result.trials.front();
  run.result.summary = fmt::format("Blocks of {} with tiles of {} are fastest: {:.1f} µs a step.",
                                   best.launch.block_size, best.launch.tile_atoms, 1e6 * best.seconds);
}

}  // namespace molvolt::lab
