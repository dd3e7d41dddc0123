#pragma once

#include <map>
#include <memory>
#include <vector>

#include "compute/prepare/parameter_set.hpp"

namespace molvolt {

// OwnTerms are what the groups with templates of their own add to the force field.
struct OwnTerms {
  struct Place {  // of an atom: its group, and its index in that one's template
    int group, slot;
    auto operator<=>(const Place&) const = default;
  };
  struct Link {
    Place first, second;
    BondOrder order;
  };

  std::unique_ptr<ParameterSet> parameters;                  // with their types added; null if there are no such groups
  std::map<std::vector<Place>, std::vector<double>> bonded;  // as ParameterSet::parameters gives them
  std::map<std::vector<Place>, std::vector<double>> impropers;     // each a torsion of these four
  std::map<std::array<Place, 2>, std::array<double, 2>> scales14;  // SCEE and SCNB, where they are not the usual ones
  std::vector<Link> links;
  std::vector<Place> restrained_metals;
};

}  // namespace molvolt
