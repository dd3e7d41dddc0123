#include "app/cli/console.hpp"

#include <fmt/format.h>

#include <iostream>
#include <memory>

#include "app/cli/display.hpp"
#include "app/cli/progress_bar.hpp"

namespace molvolt::cli {

void tell(const std::string& news) { fmt::print(stderr, "molvolt: {}\n", news); }

void print_json(const Json& object) { fmt::print("{}\n", to_text(object)); }

void deliver(const Table& table, const std::filesystem::path& path) {
  path.empty() ? write_csv(std::cout, table) : export_table(path, table);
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
