#pragma once

#include <nlohmann/json.hpp>
#include <string_view>

namespace molvolt {

// For a table that is built into the program, and never for a user's file. Nearly every command parses one, so a
// sanitizer's build leaves this function unchecked, which halves the time of its tests.
nlohmann::json parse_built_in(std::string_view text);

}  // namespace molvolt
