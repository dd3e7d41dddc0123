#include "engine/output/framing.hpp"

#include <algorithm>
#include <vector>

namespace molvolt {

Camera default_camera(const RenderData& data, const Look& look) {
  std::vector<Vec3d> positions;
  for (Index i = 0; i < std::ssize(*data.atoms); ++i)
    if (holds(data.drawn, i)) positions.push_back((*data.atoms)[i].position().as<double>());
  if (look.shows_map() || positions.empty()) return Camera::framing(data.grid);
  const Vec3d centre = bounding_box(positions).centre();
  double radius = 0;
  for (const Vec3d& position : positions) radius = std::max(radius, length(position - centre));
  return Camera::framing(centre, 1.08 * radius + 3);
}

float type_scale_for(glm::ivec2 size) {
  return std::clamp(static_cast<float>(std::min(size.x, size.y)) / 750, 0.6F, 12.0F);
}

}  // namespace molvolt
