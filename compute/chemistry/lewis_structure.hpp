#pragma once

#include <array>
#include <limits>
#include <span>

#include "compute/core/compound.hpp"

namespace molvolt {

// What it costs for an atom to have 0 to 3 π bonds, or for a bond to have 0 to 2.
using PiCosts = std::array<double, 4>;
constexpr double kImpossible = std::numeric_limits<double>::infinity();

// Sets the orders of the bonds to those of the least total cost. Returns false, and changes nothing, if all are
// impossible.
bool choose_bond_orders(Compound& compound, std::span<const PiCosts> of_atoms, std::span<const PiCosts> of_bonds);

// After hydrogens or charges have moved, this rearranges the double bonds so that each atom has the valence that its
// charge needs. Returns false, and changes nothing, if that cannot be done.
bool rearrange_double_bonds(Compound& compound);

}  // namespace molvolt
