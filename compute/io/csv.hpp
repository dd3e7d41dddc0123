#pragma once

#include <string>
#include <vector>

#include "compute/io/line_reader.hpp"

namespace molvolt {

// The cells of the reader's line, without their quotes and the blanks round them. A cell may not span lines.
std::vector<std::string> csv_cells(const LineReader& reader, char separator);

}  // namespace molvolt
