// The commands that write maps: map and average.
#include <fmt/format.h>

#include "app/cli/console.hpp"
#include "compute/core/errors.hpp"
#include "compute/core/text.hpp"
#include "engine/commands/output_checks.hpp"
#include "engine/commands/perform.hpp"
#include "engine/operations/results_json.hpp"
#include "engine/output/captions.hpp"
#include "engine/output/pb_text.hpp"

namespace molvolt::cli {

void run_map(const Options& options) {
  Engine engine(console_host(options));
  engine.open_for_map(options.files, options.arguments);
  protect_inputs(options, engine.document());
  const WrittenMap map = perform_map(engine, options);
  if (!options.leads()) return;
  if (options.json) {
    if (map.slabs && map.slabs->had_choice) tell("using " + describe_sum(map.report));
    return print_json(json_of(map));
  }
  std::string how;
  if (map.computed)
    how = fmt::format(", model {}; {}took {:.3g} s", map.computed->description,
                      map.slabs ? describe_sum(map.report) + ", " : "", map.report.seconds);
  if (map.report.pb)
    how = fmt::format(", model pb; {}, took {:.3g} s", describe_effort(map.report), map.report.seconds);
  if (!map.converted_from.empty()) how = ", converted from " + map.converted_from;
  fmt::print("wrote {}: {} × {} × {} points in {}{}\n", options.output.string(), map.grid.shape.x, map.grid.shape.y,
             map.grid.shape.z, info(map.unit).name, how);
}

void run_average(const Options& options) {
  if (options.output.empty() && options.deviation_map.empty()) throw UsageError("-o or --deviation is required");
  ConsoleEngine engine(options);
  const AverageResult result = perform_average(engine, options);
  if (!options.leads()) return;
  options.json ? print_json(json_of(result)) : fmt::print("averaged {}\n", counted(result.frames, "frame"));
}

}  // namespace molvolt::cli
