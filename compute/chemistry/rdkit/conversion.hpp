#pragma once

#include <GraphMol/RWMol.h>

#include "compute/core/compound.hpp"

namespace molvolt {

// With its rings found, but no aromaticity. Stereochemistry comes from the positions, or from the handedness and sides.
enum class StereoFrom : std::uint8_t { nowhere, positions, labels };
RDKit::RWMol to_rdkit(const Compound& compound, StereoFrom stereo);

// For a sanitised molecule. Its atoms are named C1, C2, N1 and so on.
Compound from_rdkit(RDKit::RWMol molecule);

}  // namespace molvolt
