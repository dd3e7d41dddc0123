#pragma once

#include <optional>
#include <string>

#include "compute/io/table.hpp"

namespace molvolt::ui {

// Draws the first `columns` of a table, leaving room for one row of buttons at the panel's foot. A click on a header
// sorts it. Returns the row that was clicked; `chosen` is then its first cell, or empty if it was chosen already.
std::optional<int> table_view(const char* id, const Table& table, int columns, std::string& chosen,
                              float first_width = 5.4F);

}  // namespace molvolt::ui
