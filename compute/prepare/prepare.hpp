#pragma once

#include <span>
#include <string>

#include "compute/core/structure.hpp"
#include "compute/prepare/parameter_set.hpp"

namespace molvolt {

// The structure with its missing atoms, charges, radii, a topology and a report. The atoms that are given stay where
// they are, and in later frames the added ones follow them. `ligands` are the files that the settings name. A structure
// that is too large for forces with no box gets no terms, unless it has a box or will be solvated.
Structure prepare(const Structure& structure, const PreparationSettings& settings,
                  std::span<const Structure> ligands = {}, const ParameterSet& parameters = amber_parameters(),
                  bool will_be_solvated = false);

// As "642 atoms with a net charge of 0; added 0 heavy atoms and 315 hydrogens; 3 disulfides".
std::string summary_of(const Structure& prepared, const PreparationReport& report);

}  // namespace molvolt
