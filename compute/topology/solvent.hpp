#pragma once

#include <vector>

#include "compute/core/structure.hpp"

namespace molvolt {

// For each atom with a charge, whether it is of a water or of an ion with a single charge.
std::vector<bool> water_and_salt(const Structure& structure);

// Marks and counts a periodic box's water and salt. Under the first rules, that is only what stands last in the file.
void mark_solvent(Structure& structure);

bool has_water(const Structure& structure);
bool is_full_of_water(const Structure& structure, const Cell& cell);

// Constrains all three sides of each water, whichever of them its topology has. Returns how many lacked any.
Index make_water_rigid(Structure& structure);

}  // namespace molvolt
