#include "app/cli/console.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <iostream>
#include <memory>
#include <numeric>

#include "app/cli/progress_bar.hpp"
#include "app/drawing/drawing.hpp"
#include "engine/commands/output_checks.hpp"

namespace molvolt::cli {

// A terminal that has hung up must not end the work, so a failure is ignored.
void tell(const std::string& news) { std::fputs(fmt::format("molvolt: {}\n", news).c_str(), stderr); }

void print_json(const Json& object) { fmt::print("{}\n", to_text(object)); }

void print_csv(const Table& table) { write_csv(std::cout, table); }

void print_table(const Table& table, std::vector<int> columns, std::size_t most_rows) {
  if (columns.empty()) {
    columns.resize(table.columns.size());
    std::iota(columns.begin(), columns.end(), 0);
  }
  const std::span rows = std::span(table.rows).first(std::min(table.rows.size(), most_rows));
  std::vector<std::string> lines(rows.size() + 2);
  for (const int column : columns) {
    const auto number_in = [&](const auto& row) { return std::get_if<double>(&row[column]); };
    const bool is_whole = std::ranges::all_of(rows, [&](const auto& row) {
      return number_in(row) == nullptr || *number_in(row) == std::round(*number_in(row));
    });
    std::vector<std::string> cells{table.columns[column].name, table.columns[column].unit};
    for (const std::vector<Table::Cell>& row : rows) {
      const double* number = number_in(row);
      const int decimals = is_whole ? 0 : table.columns[column].unit == "mol/L" ? 3 : 2;
      cells.push_back(number == nullptr     ? std::get<std::string>(row[column])
                      : std::isnan(*number) ? ""
                                            : fmt::format("{:.{}f}", *number, decimals));
    }
    const std::size_t width = std::ranges::max(cells, {}, &std::string::size).size();
    const bool is_text = !rows.empty() && number_in(rows[0]) == nullptr;
    for (std::size_t n = 0; n < lines.size(); ++n)
      lines[n] += is_text ? fmt::format("{:<{}}  ", cells[n], width) : fmt::format("{:>{}}  ", cells[n], width);
  }
  fmt::print("\n");
  for (const std::string& line : lines)
    if (const std::size_t last = line.find_last_not_of(' '); last < line.size())
      fmt::print("{}\n", line.substr(0, last + 1));
  if (rows.size() < table.rows.size()) fmt::print("and {} more\n", table.rows.size() - rows.size());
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

ConsoleEngine::ConsoleEngine(const Options& options) : Engine(console_host(options)) {
  if (!options.arguments.has("random-atoms")) open(options.files, options.arguments);
  protect_inputs(options, document());
}

}  // namespace molvolt::cli
