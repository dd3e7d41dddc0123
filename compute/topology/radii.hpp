#pragma once

#include <vector>

#include "compute/core/pb_settings.hpp"
#include "compute/core/structure.hpp"

namespace molvolt {

// Each atom's radius in Å, for the boundary between a molecule and its implicit solvent. It is 0 for atoms that are
// only drawn, and for a box's water and salt, which that solvent stands for. Throws InputError if a set that goes by
// elements meets an unknown element.
std::vector<float> boundary_radii(const Structure& structure, RadiusSet set);

}  // namespace molvolt
