#include <fmt/format.h>
#include <fmt/ostream.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "app/cli/common.hpp"
#include "app/cli/progress_bar.hpp"
#include "compute/engine/simulation.hpp"
#include "compute/io/formats.hpp"
#include "compute/io/output_file.hpp"
#include "compute/io/rst7.hpp"
#include "compute/model/errors.hpp"

namespace molvolt::cli {
namespace {

void check_log(const Options& options) {
  require_writable(options.log);
  std::vector<std::filesystem::path> others = options.files;
  others.push_back(options.output);
  for (const std::filesystem::path& other : others) {
    if (std::error_code ignored; other == options.log || std::filesystem::equivalent(other, options.log, ignored))
      throw UsageError(fmt::format("--log {}: this would overwrite {}", options.log.string(), other.string()));
  }
}

// Goes in batches, which end at each row of the log and are short enough for the progress bar.
void run_steps(Simulation& simulation, const Options& options, std::vector<Observation>& log) {
  ProgressBar bar("dynamics");
  const Index every = options.log.empty() ? options.steps : options.every;
  Index batch = 16;
  for (Index step = 0; step < options.steps;) {
    const Index steps = std::min({batch, options.steps - step, every - step % every});
    const double seconds = simulation.advance(steps);
    step += steps;
    const Observation& now = simulation.observe().observation;
    if (step % every == 0) log.push_back(now);
    if (steps == batch && seconds < kProgressSeconds) batch *= 2;
    bar.show(static_cast<double>(step) / static_cast<double>(options.steps));
  }
}

void write_log(std::ostream& out, const std::vector<Observation>& log) {
  out << "step,time_ps,potential,kinetic,total,temperature\n";
  for (const Observation& row : log)
    fmt::print(out, "{},{:.10g},{:.5f},{:.5f},{:.5f},{:.3f}\n", row.step, row.time, row.potential, row.kinetic,
               row.total(), row.temperature);
}

void write_results(const Options& options, const Structure& structure, const GoodFrame& frame,
                   const std::vector<Observation>& log) {
  if (!options.log.empty()) write_file(options.log, [&](std::ostream& out) { write_log(out, log); });
  if (options.output.empty()) return;
  std::vector<Vec3d> positions = frame.state.positions;
  const Vec3d centre = centroid(structure.positions);
  for (Vec3d& position : positions) position += centre;
  write_file(options.output, [&](std::ostream& out) {
    write_rst7(out, positions, frame.velocities, structure.time + frame.observation.time);
  });
}

// What a failed run has to show goes beside the files it was meant for, never over them.
std::string keep_failed_run(Options options, const Structure& structure, const GoodFrame& frame,
                            const std::vector<Observation>& log) {
  std::string kept;
  for (std::filesystem::path* path : {&options.output, &options.log}) {
    if (path->empty()) continue;
    if (std::filesystem::is_regular_file(*path)) path->replace_extension(".failed" + path->extension().string());
    kept += (kept.empty() ? "" : " and ") + path->string();
  }
  write_results(options, structure, frame, log);
  return kept.empty()
             ? ""
             : fmt::format(". The run up to its last good frame, step {}, is in {}", frame.observation.step, kept);
}

}  // namespace

void run_md(const Options& options) {
  if (!options.output.empty()) check_output("-o", options.output, ".rst7");
  if (!options.log.empty()) check_log(options);
  const Structure structure = read_positioned(options.files);
  Devices devices(options.backend, options.threads);
  tell_device(devices, options);
  Simulation simulation(devices.chosen(), structure, options.settings.dynamics);
  if (options.settings.minimise_first > 0)
    simulation.minimise(options.settings.minimise_first, ProgressBar("minimising").callback());

  std::vector<Observation> log{simulation.observe().observation};
  const Stopwatch watch;
  try {
    run_steps(simulation, options, log);
  } catch (const BlowUp& error) {
    throw BlowUp(error.what() + keep_failed_run(options, structure, simulation.observe(), log));
  }
  const double microseconds = 1e6 * watch.seconds() / static_cast<double>(options.steps);
  const GoodFrame& last = simulation.observe();
  write_results(options, structure, last, log);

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
