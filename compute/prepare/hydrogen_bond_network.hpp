#pragma once

#include <vector>

#include "compute/prepare/group.hpp"

namespace molvolt {

// X-rays do not tell an amide's nitrogen from its oxygen, nor a histidine's nitrogens from its carbons. This turns
// those groups over where that makes clearly better hydrogen bonds, and chooses with them each histidine's tautomer and
// the oxygen that a carboxylic acid has its hydrogen on. A group whose hydrogens the file gives stays as it is. Returns
// the residues that it has flipped.
std::vector<std::string> optimise_hydrogen_bonds(std::vector<Group>& groups, Findings& findings);

}  // namespace molvolt
