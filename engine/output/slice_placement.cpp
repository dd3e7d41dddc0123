#include "engine/output/slice_placement.hpp"

namespace molvolt {

SlicePlacement place_slice(const Grid& grid, const Look& look, const Viewpoint& viewpoint) {
  const Vec3d last = grid.last_point();
  const glm::vec3 origin(grid.origin.x, grid.origin.y, grid.origin.z);
  const glm::vec3 half = (glm::vec3(last.x, last.y, last.z) - origin) / 2.0F;
  const glm::vec3 normal = look.slice_axis == SliceAxis::view   ? viewpoint.backward
                           : look.slice_axis == SliceAxis::free ? look.slice_normal
                                                                : glm::mat3(1)[static_cast<int>(look.slice_axis)];
  const float reach = glm::dot(half, glm::abs(normal));
  return {origin + half + normal * (look.slice_offset * reach), normal, glm::length(half), reach};
}

glm::vec4 slice_plane(const Grid& grid, const Look& look, const Viewpoint& viewpoint) {
  const SlicePlacement slice = place_slice(grid, look, viewpoint);
  const glm::vec4 plane(slice.normal, -glm::dot(slice.normal, slice.centre));
  const glm::vec3 to_viewer = viewpoint.is_orthographic() ? viewpoint.backward : viewpoint.eye - slice.centre;
  return glm::dot(slice.normal, to_viewer) < 0 ? -plane : plane;
}

}  // namespace molvolt
