#pragma once

#include <span>

#include "compute/analysis/measures.hpp"
#include "compute/core/mesh.hpp"
#include "compute/core/structure.hpp"

namespace molvolt {

constexpr double kLeastPatchArea = 10;  // Å²; about one atom's share

// A patch is a connected piece of the surface whose potential is beyond ± `patch_level`. Vertices with no potential
// count towards the whole area alone.
SurfaceTables tabulate(const Structure& structure, std::span<const SurfaceVertex> vertices,
                       std::span<const Triangle> triangles, double patch_level, const Mask& over = nullptr);

// Over the vertices whose nearest atoms are in the mask.
SurfaceTotals sum_surface(std::span<const SurfaceVertex> vertices, std::span<const double> areas, double patch_level,
                          const Mask& over);

}  // namespace molvolt
