#pragma once

#include <string_view>

namespace molvolt {

// A shader, font or sample that was built into the binary, by its file name.
std::string_view embedded(std::string_view name);

}  // namespace molvolt
