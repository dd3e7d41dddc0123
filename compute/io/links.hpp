#pragma once

#include <array>
#include <span>
#include <string>
#include <vector>

#include "compute/core/structure.hpp"

namespace molvolt {

// A LinkEnd is an atom as a file's list of links names it.
struct LinkEnd {
  bool by_segment;  // `chain` is then mmCIF's label_asym_id, and an empty number stands for any
  std::string chain, number, atom;
};

using NamedLink = std::array<LinkEnd, 2>;

// The links both of whose atoms the structure has.
std::vector<ChemicalBond> find_links(const Structure& structure, std::span<const NamedLink> links);

}  // namespace molvolt
