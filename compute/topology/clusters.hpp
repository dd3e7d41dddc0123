#pragma once

#include <span>
#include <vector>

#include "compute/core/structure.hpp"

namespace molvolt {

// Groups the atoms by their bonds to hydrogen; each atom is in one cluster. They are sorted by kind,
// so that the threads of a warp do the same work. `source` is for messages.
std::vector<Cluster> find_clusters(const Topology& topology, std::span<const double> masses, const std::string& source);

// Hydrogen mass repartitioning: each hydrogen's mass is tripled at its heavy atom's cost, which allows steps of 4 fs.
std::vector<double> with_heavy_hydrogens(const Topology& topology, const std::string& source);

}  // namespace molvolt
