#include "compute/io/table.hpp"

#include <fmt/format.h>

#include <cmath>

namespace molvolt {

std::string csv_text(const std::string& text) {
  std::string quoted = text.find_first_of("=+-@\t\r") == 0 ? "\"'" : "\"";
  for (const char c : text) quoted.append(c == '"' ? 2 : 1, c);
  return quoted + '"';
}

void write_csv_header(std::ostream& out, const Table& table) {
  for (const Table::Column& column : table.columns)
    out << column.header() << (&column == &table.columns.back() ? '\n' : ',');
}

void write_csv_rows(std::ostream& out, const Table& table) {
  for (const std::vector<Table::Cell>& row : table.rows) {
    for (const Table::Cell& cell : row) {
      if (const double* number = std::get_if<double>(&cell); number == nullptr) {
        out << csv_text(std::get<std::string>(cell));
      } else if (!std::isnan(*number)) {
        out << fmt::format("{:.7g}", *number);
      }
      out << (&cell == &row.back() ? '\n' : ',');
    }
  }
}

void write_csv(std::ostream& out, const Table& table) {
  write_csv_header(out, table);
  write_csv_rows(out, table);
}

}  // namespace molvolt
