#pragma once

#include <span>
#include <vector>

#include "compute/prepare/group.hpp"

namespace molvolt {

// The definitions that the user gives: by NAME=SMILES, and by the ligands' files that have no charges and whose
// molecule the structure has already. The files of other molecules, and those with several poses, go into `docked`.
std::vector<Definition> definitions_for(const Structure& structure, std::span<const Structure> files,
                                        const PreparationSettings& settings, const ParameterSet& parameters,
                                        std::vector<const Structure*>& docked, std::vector<Warning>& warnings);

// Adds a docked molecule where its file has it. Its poses become the frames. It takes the place of any ligand, ion or
// water that it overlaps, with a warning.
void add_docked_ligand(Structure& structure, const Structure& file, const ParameterSet& parameters);

}  // namespace molvolt
