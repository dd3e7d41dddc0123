#pragma once

#include <vector>

#include "compute/core/compound.hpp"

namespace molvolt {

// The rings of up to `largest` atoms that no bond cuts across. Each lists its atoms in turn.
std::vector<std::vector<int>> small_rings(const Compound& compound, int largest);

}  // namespace molvolt
