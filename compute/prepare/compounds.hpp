#pragma once

#include <span>
#include <vector>

#include "compute/prepare/ligands.hpp"
#include "compute/prepare/own_terms.hpp"

namespace molvolt {

// Gives templates of their own to the groups that have none of Amber's, and to the standard residues that those have
// reacted with. A ligand with its file's own charges becomes such a group too, and leaves `ligands`, if it has all its
// hydrogens. A group that cannot be identified stays as it is, with the reason.
OwnTerms charge_compounds(std::vector<Group>& groups, std::vector<Ligand>& ligands, const Structure& input,
                          std::span<const Definition> definitions, const PreparationSettings& settings,
                          Findings& findings);

}  // namespace molvolt
