#pragma once

#include <span>
#include <vector>

#include "compute/core/mesh.hpp"

namespace molvolt {

// The triangles of a molecular surface, less those of its closed cavities.
std::vector<Triangle> without_cavities(std::span<const SurfaceVertex> vertices, std::span<const Triangle> triangles);

}  // namespace molvolt
