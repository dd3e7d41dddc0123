#include "app/cli/console.hpp"

#include <fmt/format.h>

#include <iostream>
#include <memory>

#include "app/cli/display.hpp"
#include "app/cli/progress_bar.hpp"
#include "engine/output/file_names.hpp"

namespace molvolt::cli {

// A terminal that has hung up must not end the work, so a failure is ignored.
void tell(const std::string& news) { std::fputs(fmt::format("molvolt: {}\n", news).c_str(), stderr); }

void print_json(const Json& object) { fmt::print("{}\n", to_text(object)); }

void deliver(const Table& table, const std::filesystem::path& path) {
  path.empty() ? write_csv(std::cout, table) : export_table(path, table);
}

void protect_inputs(const Options& options, const Document& document) {
  Request request;
  options.arguments.apply(request);
  std::vector<std::filesystem::path> inputs = input_files(document);
  for (const auto& more :
       {options.files, request.compared_files, {options.points, options.lab_results, request.compute.kernel_file}})
    std::ranges::copy(more, std::back_inserter(inputs));
  for (const std::filesystem::path& output : {options.output, options.residue_table, options.patch_table,
                                              options.share_table, options.deviation_map, options.screenshot})
    require_no_input(output, inputs);
}

void note_placement(const std::filesystem::path& path, const Grid& grid) {
  if (const std::string words = misplacement_in(path, grid); !words.empty()) tell(words);
}

Host console_host(const Options& options) {
  const auto progress = [](const char* activity) -> Progress {
    return [bar = std::make_shared<ProgressBar>(activity)](double done) {
      bar->show(done);
      return true;
    };
  };
  return {tell, progress, graphics(), options.ranks};
}

}  // namespace molvolt::cli
