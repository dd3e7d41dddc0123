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

std::optional<glm::vec3> buried_side(const Measures& measures) {
  if (!measures.binding) return std::nullopt;
  Vec3f sum{};
  for (const InterfaceDot& dot : measures.binding->dots)
    if (holds(measures.part, dot.atom)) sum = sum + (dot.position - (*measures.atoms)[dot.atom].position()) * dot.area;
  return length(sum) > 0 ? std::optional(glm::vec3(sum.x, sum.y, sum.z)) : std::nullopt;
}

}  // namespace molvolt
