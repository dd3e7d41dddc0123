#include "compute/io/table.hpp"

#include <fmt/format.h>

#include <cctype>
#include <cmath>

namespace molvolt {

std::string csv_text(const std::string& text) {
  // A residue's number may be negative, and have an insertion code.
  const std::size_t digits_end = text.find_first_not_of("0123456789", 1);
  const bool is_number =
      text.starts_with('-') && text.size() > 1 && digits_end > 1 &&
      (digits_end == std::string::npos ||
       (digits_end + 1 == text.size() && std::isalpha(static_cast<unsigned char>(text.back())) != 0));
  std::string quoted = text.find_first_of("=+-@\t\r") == 0 && !is_number ? "\"'" : "\"";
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
