#pragma once

#include <span>
#include <vector>

#include "compute/prepare/moiety.hpp"

namespace molvolt {

// An Inheritance says what a modified residue keeps of the Amber template that is most like it. So its backbone behaves
// as its neighbours' do, and a D amino acid is the mirror image of its L form.
struct Inheritance {
  const Template* parent = nullptr;
  std::vector<int> slots;          // each atom's in the parent if it keeps its type, or else -1
  std::vector<bool> keeps_charge;  // only where its neighbours are unchanged too
};

// The moiety's hydrogens must be atoms.
Inheritance inheritance_of(const Compound& compound, std::span<const LinkEndPair> links,
                           const ParameterSet& parameters);

}  // namespace molvolt
