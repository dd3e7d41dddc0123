// The commands that do what a Measure page does.
#include <fmt/format.h>

#include "app/cli/console.hpp"
#include "compute/core/text.hpp"
#include "engine/commands/perform.hpp"
#include "engine/operations/results_json.hpp"
#include "engine/output/captions.hpp"

namespace molvolt::cli {
namespace {

void print_patches(const SurfaceResult& result) {
  const std::size_t count = result.patches.rows.size();
  fmt::print("the surface has {:.1f} Å², and {} beyond ±{:.3g} {}\n", result.area,
             count == 1 ? "1 patch" : fmt::format("{} patches", count), result.patch_level, info(result.unit()).name);
  for (const std::vector<Table::Cell>& row : result.patches.rows) {
    const auto& names = std::get<std::string>(row[4]);
    const std::size_t cut = names.find(',', 40);
    fmt::print("{:<12} {:7.1f} Å²  mean {:<7} {}{}\n", std::get<std::string>(row[0]), std::get<double>(row[1]),
               signed_figure(std::get<double>(row[2])), names.substr(0, cut), cut < names.size() ? ", …" : "");
  }
  fmt::print("the positive potential sums to {:+.0f} and the negative to {:+.0f} {} Å²\n",
             result.totals.positive_integral, result.totals.negative_integral, info(result.unit()).name);
}

}  // namespace

void run_surface(const Options& options) {
  ConsoleEngine engine(options);
  const SurfaceResult result = perform_surface(engine, options);
  options.json ? print_json(json_of(result)) : print_patches(result);
}

void run_lines(const Options& options) {
  ConsoleEngine engine(options);
  const LinesResult result = perform_lines(engine, options);
  if (options.output.empty() && !options.json) print_csv(result.points);
  if (options.json) print_json(json_of(result));
}

void run_histogram(const Options& options) {
  ConsoleEngine engine(options);
  const HistogramResult result = perform_histogram(engine, options);
  if (options.output.empty() && !options.json) print_csv(result.bins);
  if (options.json) print_json(json_of(result));
}

void run_compare(const Options& options) {
  ConsoleEngine engine(options);
  const ComparisonResult result = perform_compare(engine, options);
  if (options.json) return print_json(json_of(result));

  const Similarity& found = result.similarity;
  if (found.points == 0)
    return fmt::print("no similarity can be given: the grid has no field 3 to 7 Å from the atoms\n");
  fmt::print(
      "compared with: {}\nHodgkin index {:.4f}, Carbó index {:.4f}, RMS difference {:.4g} {}, on {} 3 to 7 Å from the "
      "atoms\n",
      result.other, found.hodgkin, found.carbo, found.rms_difference, info(result.unit()).name,
      counted(found.points, "point"));
}

void run_ions(const Options& options) {
  ConsoleEngine engine(options);
  const IonsResult result = perform_ions(engine, options);
  options.json ? print_json(json_of(result)) : print_csv(result.ions);
}

}  // namespace molvolt::cli
