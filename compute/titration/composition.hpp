#pragma once

#include <optional>

#include "compute/core/mask.hpp"
#include "compute/core/structure.hpp"

namespace molvolt {

// The isoelectric point if each amino acid and each end of a chain titrated as it does alone in water. Other residues
// keep their charges. The structure must have its bonds. Nothing if there is none from 0 to 14.
std::optional<double> isoelectric_point_of_composition(const Structure& structure, const Mask& present);

}  // namespace molvolt
