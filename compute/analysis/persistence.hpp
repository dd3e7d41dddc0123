#pragma once

#include <span>
#include <vector>

#include "compute/analysis/measures.hpp"
#include "compute/core/mesh.hpp"

namespace molvolt {

// A vertex has a third of each triangle that it is a corner of.
std::vector<double> vertex_areas(std::span<const SurfaceVertex> vertices, std::span<const Triangle> triangles);

// Gives each patch, as found at this level, its lowest and highest level.
void find_persistence(std::span<Region> patches, std::span<const SurfaceVertex> vertices,
                      std::span<const Triangle> triangles, double patch_level);

}  // namespace molvolt
