#pragma once

#include <span>
#include <vector>

#include "compute/core/structure.hpp"

namespace molvolt {

// Between non-metals that lie within their covalent radii and a little more.
std::vector<AtomPair> bonds_by_distance(std::span<const Atom> atoms, std::span<const Vec3d> positions);

// The bonds to draw: the file's or the topology's if there are any, else those that the distances suggest.
std::vector<AtomPair> find_bonds(const Structure& structure);

using BondGraph = std::vector<std::vector<int>>;  // each atom's partners

BondGraph graph_of(std::span<const AtomPair> bonds, std::size_t atoms);

}  // namespace molvolt
