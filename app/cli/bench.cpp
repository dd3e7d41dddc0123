// The commands that time the kernels: bench, tune and lab.
#include <fmt/format.h>

#include "app/cli/console.hpp"
#include "engine/commands/perform.hpp"
#include "engine/operations/results_json.hpp"
#include "engine/output/pb_text.hpp"

namespace molvolt::cli {
namespace {

void print_heading(const BenchReport& report) {
  fmt::print("{} atoms on {} × {} × {} points, model {}\n", report.atoms, report.shape.x, report.shape.y,
             report.shape.z, describe(report.potential));
  if (report.potential.has_boundary()) {
    for (const auto& [backend, device] : report.devices)
      fmt::print("{}: {}\n", backend == Backend::cpu ? "CPU" : "GPU", device);
    return fmt::print("\n{:<15}{:>12}{:>9}{:>12}  {}\n", "solver", "ms", "error", "bytes/node", "effort");
  }
  if (report.ceiling) fmt::print("GPU: {}, with a ceiling of {:.3e} roots a second\n", report.gpu, *report.ceiling);
  for (const auto& [backend, device] : report.devices)
    if (backend != Backend::cuda) fmt::print("{}: {}\n", backend == Backend::cpu ? "CPU" : "OpenGL", device);
  fmt::print("\n{:<15}{:>12}{:>12}{:>10}{:>9}  {}\n", "kernel", "ms", "evals/s", "× ceiling", "error", "launch");
}

std::string remark_on(const BenchReport::Row& row) {
  if (!row.direct) return row.launch_in_words;
  return fmt::format(
      "{:.4g} × the direct sum's speed{}", row.direct->seconds / row.measured.timing.seconds,
      row.direct->share < 1 ? fmt::format(" (that is estimated from {:.2g} %)", 100 * row.direct->share) : "");
}

// The heading, or else the newest row.
void print_latest(const BenchReport& report) {
  if (report.rows.empty()) return print_heading(report);
  const BenchReport::Row& row = report.rows.back();
  const BenchResult& result = row.measured;
  const Backend backend = row.backend;
  if (const std::optional<SolveReport>& solved = row.solved) {
    const PbReport& pb = solved->pb.value();
    return fmt::print("{:<5}{:<10}{:12.3f}{:>9}{:12.1f}  {}\n", name_of(backend), row.kernel, 1e3 * solved->seconds,
                      solved->error ? fmt::format("{:.1e}", *solved->error) : "",
                      static_cast<double>(pb.bytes) / static_cast<double>(pb.nodes), describe_effort(*solved));
  }
  const bool on_gpu = report.ceiling && backend == Backend::cuda && !row.direct;
  fmt::print("{:<5}{:<10}{:12.3f}{:12.3e}{:>10}{:>9}  {}{}\n", name_of(backend), row.kernel,
             1e3 * result.timing.seconds, result.evaluations_per_second,
             on_gpu ? fmt::format("{:.2f}", result.evaluations_per_second / *report.ceiling) : "",
             result.error ? fmt::format("{:.1e}", *result.error) : "", remark_on(row),
             result.timing.share < 1 ? fmt::format(" (estimated from {:.2g} %)", 100 * result.timing.share) : "");
}

}  // namespace

void run_bench(const Options& options) {
  const BenchReport report = ConsoleEngine(options).bench(options.arguments, options.json ? nullptr : print_latest);
  if (options.json) print_json(json_of(report));
}

void run_tune(const Options& options) {
  ConsoleEngine engine(options);
  const TuneResult result = perform_tune(engine, options);
  if (options.json) return print_json(json_of(result));
  const lab::Result& search = result.search;
  if (result.is_of_step) return fmt::print("{}\n", search.summary);
  fmt::print("{}\n{} A map takes {:.4g} ms.\n", search.job, search.summary, 1e3 * search.trials.front().seconds);
}

void run_lab(const Options& options) {
  const auto print_summary = [&](const char* name, const lab::Result& found) {
    if (!options.json) fmt::print("{:<11}{}\n", name, found.summary);
  };
  ConsoleEngine engine(options);
  const LabResult result = perform_lab(engine, options, print_summary);
  if (options.json) print_json(json_of(result));
}

}  // namespace molvolt::cli
