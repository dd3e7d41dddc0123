#pragma once

#include <string_view>
#include <vector>

#include "compute/core/pb_settings.hpp"

namespace molvolt {

// Reads a list such as "Mg2+:0.01, Cl-:0.02" or "+2:0.01,-1:0.02": each ion by its name or its charge, with its mol/L.
// Empty text is no list. Throws UsageError for anything else, and if the ions are not neutral together.
std::vector<SaltIon> parse_salt(std::string_view text);

}  // namespace molvolt
