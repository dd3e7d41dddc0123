#pragma once

#include <vector>

#include "compute/core/compound.hpp"

namespace molvolt {

// For each atom: whether it lies in one plane with its neighbours, as one with a double bond or an amide's nitrogen
// does.
std::vector<bool> planar_atoms(const Compound& compound);

// Makes atoms of the hydrogens that are counted, after all others and in the order of their parents. They lie at ideal
// lengths and angles, and are named after their parents where such a name is free.
void add_hydrogen_atoms(Compound& compound);

}  // namespace molvolt
