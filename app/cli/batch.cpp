#include <fmt/format.h>

#include "app/cli/console.hpp"
#include "app/drawing/drawn_commands.hpp"
#include "compute/core/text.hpp"
#include "engine/operations/results_json.hpp"

namespace molvolt::cli {

void run_batch(const Options& options) {
  Engine engine(console_host(options));
  const BatchResult result = perform_batch(engine, options);
  const BatchFiles& files = options.batch_files;
  if (!options.leads()) return;
  if (options.json) return print_json(json_of(result));
  if (files.table.empty()) return print_csv(result.table);
  fmt::print("wrote {}: {} in {:.3g} s; model {}\n", files.table.string(),
             counted(std::ssize(result.table.rows), "row"), result.seconds, result.model);
}

}  // namespace molvolt::cli
