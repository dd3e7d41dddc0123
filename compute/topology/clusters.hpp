#pragma once

#include <vector>

#include "compute/model/structure.hpp"

namespace molvolt {

// Groups the atoms by their bonds to hydrogen; each atom is in one cluster. They are sorted by size,
// so that the threads of a warp do the same work. `source` is for messages.
std::vector<Cluster> find_clusters(const Topology& topology, const std::string& source);

}  // namespace molvolt
