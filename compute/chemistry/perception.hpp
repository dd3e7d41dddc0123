#pragma once

#include <vector>

#include "compute/core/compound.hpp"

namespace molvolt {

// Finds the orders of the bonds that are unknown or aromatic, and then each atom's formal charge. If `adds_hydrogens`,
// the shape decides, and the hydrogens that the compound lacks are counted onto its atoms, which come out neutral where
// they can. Else the hydrogens decide. The atoms from `first_foreign` on belong to other residues, and are only looked
// at. Returns false if the bonds allow no Lewis structure.
bool perceive_bond_orders(Compound& compound, bool adds_hydrogens, int first_foreign);

// The usual length in Å of a bond between two elements.
double usual_length(std::uint8_t first, std::uint8_t second, int order);

}  // namespace molvolt
