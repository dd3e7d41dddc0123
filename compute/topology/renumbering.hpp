#pragma once

#include <span>

#include "compute/core/structure.hpp"

namespace molvolt {

// Keeps the listed atoms of a structure's first frame, in that order, and renumbers all that names an atom. A term that
// loses an atom is dropped. The topology must be of all the atoms, and loses its Born radii. The residues stay as they
// are.
void keep_atoms(Structure& structure, Topology& topology, std::span<const int> kept);

}  // namespace molvolt
