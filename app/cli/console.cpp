#include "app/cli/console.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <iostream>
#include <memory>
#include <numeric>

#include "app/cli/display.hpp"
#include "app/cli/progress_bar.hpp"
#include "compute/io/output_file.hpp"
#include "engine/output/file_names.hpp"

namespace molvolt::cli {

// A terminal that has hung up must not end the work, so a failure is ignored.
void tell(const std::string& news) { std::fputs(fmt::format("molvolt: {}\n", news).c_str(), stderr); }

void print_json(const Json& object) { fmt::print("{}\n", to_text(object)); }

void deliver(const Table& table, const std::filesystem::path& path) {
  path.empty() ? write_csv(std::cout, table) : export_table(path, table);
}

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

void check_tables(const Options& options) {
  const std::array tables{std::pair("-o", options.output), std::pair("--residues", options.residue_table),
                          std::pair("--contacts", options.contact_table), std::pair("--curves", options.curve_table)};
  for (std::size_t n = 0; n < tables.size(); ++n) {
    if (options.leads() && !tables[n].second.empty()) require_extension(tables[n].first, tables[n].second, ".csv");
    for (std::size_t other = 0; other < n; ++other) require_distinct(tables[other].second, tables[n].second);
  }
}

void protect_inputs(const Options& options, const Document& document) {
  Request request;
  options.arguments.apply(request);
  std::vector<std::filesystem::path> inputs = input_files(document);
  for (const auto& more :
       {options.files,
        request.compared_files,
        {options.points, options.lab_results, request.compute.kernel_file, request.variants_file, request.ph.weights}})
    std::ranges::copy(more, std::back_inserter(inputs));
  for (const std::filesystem::path& output :
       {options.output, options.residue_table, options.patch_table, options.share_table, options.contact_table,
        options.curve_table, options.deviation_map, options.screenshot})
    require_no_input(output, inputs);
}

void note_placement(const std::filesystem::path& path, const Grid& grid) {
  if (const std::string words = misplacement_in(path, grid); !words.empty()) tell(words);
}

Host console_host(const Options& options) {
  if (options.is_quiet) return {.graphics = graphics()};
  const auto progress = [](const char* activity) -> Progress {
    return [bar = std::make_shared<ProgressBar>(activity)](double done) {
      bar->show(done);
      return true;
    };
  };
  return {tell, progress, graphics(), options.ranks};
}

}  // namespace molvolt::cli
