// The commands that use the force field: energy and md.
#include <fmt/format.h>

#include <cmath>

#include "app/cli/console.hpp"
#include "compute/platform/interrupts.hpp"
#include "engine/operations/results_json.hpp"

namespace molvolt::cli {

void run_energy(const Options& options) {
  const EnergyResult result = ConsoleEngine(options).energy(options.arguments);
  if (options.json) return print_json(json_of(result));
  for (const auto& [name, value] : result.terms) fmt::print("{:<10}{:16.4f} kcal/mol\n", name, value);
}

void run_md(const Options& options) {
  const RunResult result =
      ConsoleEngine(options).run_dynamics(options.run_files, options.arguments, {catch_interrupts, was_interrupted});
  if (options.json) return print_json(json_of(result));
  const Observation& end = result.end;
  fmt::print("{} steps, {:g} ps; potential energy {:.2f} kcal/mol, temperature {:.1f} K{}\n", end.step, end.time,
             end.potential, end.temperature, end.density > 0 ? fmt::format(", density {:.4f} g/cm³", end.density) : "");
  if (std::isfinite(result.microseconds_per_step))
    fmt::print("{:.1f} µs a step, {:.1f} ns a day\n", result.microseconds_per_step, result.ns_per_day);
}

}  // namespace molvolt::cli
