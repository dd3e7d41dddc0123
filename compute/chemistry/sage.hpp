#pragma once

#include <map>
#include <span>
#include <vector>

#include "compute/core/compound.hpp"

namespace molvolt {

// SageTerms are the parameters that OpenFF's Sage 2.3 gives a compound, by the atoms of each term. A path of atoms is
// listed from its lower end; an improper has its centre first, and the others in order. The values are in Å, degrees
// and kcal/mol, for Amber's formulas. A term that no pattern matches is absent.
struct SageTerms {
  using Table = std::map<std::vector<int>, std::span<const double>>;
  Table lennard_jones;  // half the distance of the minimum, and its depth
  Table bonded;         // K and r0; K and θ0; or K, n and γ for each term of a torsion
  Table impropers;      // K, n and γ, for each of the three turns of the outer atoms
};

// The compound's hydrogens must be atoms.
SageTerms sage_terms(const Compound& compound);

}  // namespace molvolt
