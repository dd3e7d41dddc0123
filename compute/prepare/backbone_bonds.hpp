#pragma once

#include <vector>

#include "compute/prepare/group.hpp"

namespace molvolt {

// Design programs park the atoms that they do not place on one point. This removes them, so that they are rebuilt.
void remove_parked_atoms(std::vector<Group>& groups, Findings& findings);

// Puts the groups in the order of their peptide and phosphodiester bonds, and sets is_bonded_on. It then settles what
// only whole strands can show: where a second molecule starts under the same name, and which strands are DNA.
void follow_backbone_bonds(std::vector<Group>& groups, Findings& findings);

}  // namespace molvolt
