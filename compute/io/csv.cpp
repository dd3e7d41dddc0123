#include "compute/io/csv.hpp"

#include "compute/io/fields.hpp"

namespace molvolt {

std::vector<std::string> csv_cells(const LineReader& reader, char separator) {
  const std::string_view line = reader.line();
  std::vector<std::string> cells(1);
  bool is_quoted = false;
  for (std::size_t n = 0; n < line.size(); ++n) {
    if (is_quoted && line.substr(n, 2) == "\"\"") {
      cells.back() += line[n++];
    } else if (line[n] == '"' && (is_quoted || trimmed(cells.back()).empty())) {
      is_quoted = !is_quoted;
    } else if (line[n] == separator && !is_quoted) {
      cells.emplace_back();
    } else {
      cells.back() += line[n];
    }
  }
  if (is_quoted) reader.fail("a quote is not closed on this line");
  for (std::string& cell : cells) cell = std::string(trimmed(cell));
  return cells;
}

}  // namespace molvolt
