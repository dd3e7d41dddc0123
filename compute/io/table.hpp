#pragma once

#include <ostream>
#include <string>
#include <variant>
#include <vector>

namespace molvolt {

// A Table holds rows of numbers and text for a panel, a CSV file or JSON.
struct Table {
  struct Column {
    std::string name;
    std::string unit;  // empty for none
    std::string header() const { return unit.empty() ? name : name + " (" + unit + ")"; }
  };
  using Cell = std::variant<double, std::string>;  // NaN where there is no figure

  std::vector<Column> columns;
  std::vector<std::vector<Cell>> rows;
};

// The text in quotes, and guarded so that a spreadsheet does not take it for a formula.
std::string csv_text(const std::string& text);

void write_csv_header(std::ostream& out, const Table& table);
void write_csv_rows(std::ostream& out, const Table& table);
void write_csv(std::ostream& out, const Table& table);

}  // namespace molvolt
