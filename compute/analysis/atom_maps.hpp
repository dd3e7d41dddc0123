#pragma once

#include <vector>

#include "compute/core/grid.hpp"
#include "compute/core/structure.hpp"

// Maps that follow from the atoms with no equation. Their grid is in the file's coordinates.
namespace molvolt {

// In e/Å³. Each charge is shared among the eight points around it.
std::vector<float> charge_density(const Structure& structure, const Grid& grid);

// 0 within the atoms' spheres, each grown by `more`, and 1 elsewhere. An atom of radius 0 has no sphere.
std::vector<float> outside_spheres(const Structure& structure, const Grid& grid, double more);

}  // namespace molvolt
