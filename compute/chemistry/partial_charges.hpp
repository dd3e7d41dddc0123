#pragma once

#include <vector>

#include "compute/core/compound.hpp"

namespace molvolt {

struct PartialCharges {
  std::vector<double> values;
  std::vector<bool> is_from_network;  // else from a template, or a lone atom's formal charge
};

// Each molecule in the compound gets charges of AM1-BCC's kind that sum to its formal charge. Its hydrogens must be
// atoms, and its metals have no bonds. An element that the network lacks is taken for its lighter analogue.
PartialCharges partial_charges(const Compound& compound);

// With each element that Sage and AshGC lack replaced by its lighter analogue.
Compound with_known_elements(Compound compound);

}  // namespace molvolt
