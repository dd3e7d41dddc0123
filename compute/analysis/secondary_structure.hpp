#pragma once

#include <cstdint>
#include <vector>

#include "compute/core/structure.hpp"

namespace molvolt {

enum class Fold : std::uint8_t { coil, helix, strand };

// For each residue, in the first frame.
std::vector<Fold> secondary_structure(const Structure& structure);

}  // namespace molvolt
