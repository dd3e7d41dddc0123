#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "app/cli/common.hpp"
#include "app/cli/md_output.hpp"
#include "app/cli/progress_bar.hpp"
#include "compute/engine/simulation.hpp"

namespace molvolt::cli {
namespace {

// Goes in batches, which end at each frame that is recorded and are short enough for the progress bar.
void run_steps(Simulation& simulation, const Options& options, RunOutput& output) {
  ProgressBar bar("dynamics");
  const Index every = output.wants_frames() ? options.every : options.steps;
  Index batch = 16;
  for (Index step = 0; step < options.steps;) {
    const Index steps = std::min({batch, options.steps - step, every - step % every});
    const double seconds = simulation.advance(steps);
    step += steps;
    const GoodFrame& now = simulation.observe();
    if (step % every == 0) output.record(now);
    if (steps == batch && seconds < kProgressSeconds) batch *= 2;
    bar.show(static_cast<double>(step) / static_cast<double>(options.steps));
  }
}

}  // namespace

void run_md(const Options& options) {
  RunOutput::check(options);
  const Molecule molecule = open_for_forces(options);
  Devices devices(options.backend, options.threads);
  tell_device(devices, options);
  Simulation simulation(devices.chosen(), *molecule, options.settings.dynamics);
  if (const Index steps = minimisation_steps(options.settings, *molecule); steps > 0) {
    if (!options.settings.minimise_first)
      tell(fmt::format("minimising for {} steps first; --minimize sets another number", steps));
    simulation.minimise(steps, ProgressBar("minimising").callback());
  }

  RunOutput output(options, *molecule);
  output.record(simulation.observe());
  const Stopwatch watch;
  try {
    run_steps(simulation, options, output);
  } catch (const BlowUp& error) {
    const GoodFrame& good = simulation.observe();
    const std::string names = output.finish_failed(good);
    if (names.empty()) throw;
    throw BlowUp(fmt::format("{}. The run up to its last good frame, step {}, is in {}", error.what(),
                             good.observation.step, names));
  }
  const double microseconds = 1e6 * watch.seconds() / static_cast<double>(options.steps);
  const GoodFrame& last = simulation.observe();
  output.finish(last);

  const double ns_per_day = 86400 * options.settings.dynamics.timestep_fs / microseconds;
  const Observation& end = last.observation;
  if (options.json) {
    print_json({{"microseconds_per_step", microseconds},  // null with no steps
                {"ns_per_day", ns_per_day},
                {"steps", end.step},
                {"potential", end.potential},
                {"temperature", end.temperature},
                {"backend", name_of(devices.chosen().backend())}});
    return;
  }
  fmt::print("{} steps, {:g} ps; potential energy {:.2f} kcal/mol, temperature {:.1f} K\n", end.step, end.time,
             end.potential, end.temperature);
  if (options.steps > 0) fmt::print("{:.1f} µs a step, {:.1f} ns a day\n", microseconds, ns_per_day);
}

}  // namespace molvolt::cli
