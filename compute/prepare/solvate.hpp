#pragma once

#include "compute/core/structure.hpp"

namespace molvolt {

// The structure's first frame in a periodic box of TIP3P water, with the Na+ or Cl- that make it neutral. It must have
// a topology, for all of its atoms with charges.
Structure solvate(Structure structure, const Solvation& settings);

}  // namespace molvolt
