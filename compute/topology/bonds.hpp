#pragma once

#include <vector>

#include "compute/model/structure.hpp"

namespace molvolt {

// The bonds to draw: the topology's if there is one, else those that the distances suggest.
std::vector<AtomPair> find_bonds(const Structure& structure);

}  // namespace molvolt
