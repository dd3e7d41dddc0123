#include <fmt/format.h>

#include "app/cli/console.hpp"
#include "app/cli/display.hpp"
#include "compute/core/text.hpp"
#include "engine/operations/results_json.hpp"

namespace molvolt::cli {

void run_batch(const Options& options) {
  BatchFiles files = options.batch_files;
  files.draw = [](const Engine::Paths& inputs, const Arguments& arguments, const std::filesystem::path& picture) {
    draw_pictures({.files = inputs, .arguments = arguments, .is_quiet = true, .output = picture});
  };
  const BatchResult result = Engine(console_host(options)).batch(options.files, files, options.arguments);
  if (!options.leads()) return;
  if (options.json) return print_json(json_of(result));
  if (files.table.empty()) return deliver(result.table, {});
  fmt::print("wrote {}: {} in {:.3g} s; model {}\n", files.table.string(),
             counted(std::ssize(result.table.rows), "row"), result.seconds, result.model);
}

}  // namespace molvolt::cli
