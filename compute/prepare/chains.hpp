#pragma once

#include <vector>

#include "compute/prepare/group.hpp"

namespace molvolt {

// Links the residues of proteins and nucleic acids, and finds their ends and gaps. A residue that cannot be built
// from a template becomes Kind::other, with the reason.
void find_chains(std::vector<Group>& groups, Findings& findings);

}  // namespace molvolt
