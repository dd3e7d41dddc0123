#pragma once

#include <vector>

#include "compute/prepare/moiety.hpp"

namespace molvolt {

// The bonds from the chosen groups to any others, by distance and by what the file declares; and those that the file
// declares between side chains of standard residues, such as an isopeptide bond.
std::vector<CovalentLink> find_covalent_links(const std::vector<Group>& groups, const std::vector<bool>& is_chosen);

LinksByGroup by_group(std::vector<CovalentLink>& links);

// Whether this is where a standard residue's template expects its neighbour in the chain, and has none yet.
bool is_free_backbone_end(const Group& group, const std::string& atom_name);

}  // namespace molvolt
