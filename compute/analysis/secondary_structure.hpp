#pragma once

#include <cstdint>
#include <vector>

#include "compute/core/structure.hpp"

namespace molvolt {

enum class Fold : std::uint8_t { coil, helix, strand };

// Assigns a fold to each residue, from the first frame.
std::vector<Fold> secondary_structure(const Structure& structure);

}  // namespace molvolt
