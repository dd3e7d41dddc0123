#pragma once

#include <span>
#include <string>

#include "compute/core/structure.hpp"
#include "compute/prepare/parameter_set.hpp"

namespace molvolt {

// The structure with its missing atoms, charges, radii, a topology and a report. The atoms that are given stay where
// they are, and in later frames the added ones follow them. `ligands` are the files that the settings name.
Structure prepare(const Structure& structure, const PreparationSettings& settings,
                  std::span<const Structure> ligands = {}, const ParameterSet& parameters = amber_parameters());

// As "642 atoms with a net charge of 0; added 0 heavy atoms and 315 hydrogens; 3 disulfides".
std::string summary_of(const Structure& prepared, const PreparationReport& report);

}  // namespace molvolt
