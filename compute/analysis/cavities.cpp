#include "compute/analysis/cavities.hpp"

#include <algorithm>

#include "compute/analysis/persistence.hpp"
#include "compute/core/disjoint_sets.hpp"

namespace molvolt {

// The normals of a cavity's wall point into it. So by the divergence theorem, that piece encloses a negative volume.
std::vector<Triangle> without_cavities(std::span<const SurfaceVertex> vertices, std::span<const Triangle> triangles) {
  DisjointSets pieces(vertices.size());
  for (const auto& [corners] : triangles) {
    pieces.join(corners[0], corners[1]);
    pieces.join(corners[0], corners[2]);
  }
  const std::vector<double> areas = vertex_areas(vertices, triangles);
  std::vector<double> volumes(vertices.size());
  for (std::uint32_t v = 0; v < vertices.size(); ++v) {
    const std::uint32_t piece = pieces.root(v);
    volumes[piece] += areas[v] * dot(vertices[v].position - vertices[piece].position, vertices[v].normal) / 3;
  }
  std::vector<Triangle> outer;
  std::ranges::copy_if(triangles, std::back_inserter(outer),
                       [&](const Triangle& triangle) { return volumes[pieces.root(triangle.vertex[0])] > 0; });
  return outer;
}

}  // namespace molvolt
