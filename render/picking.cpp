#include "render/picking.hpp"

#include <algorithm>

#include "compute/ops/map_view.hpp"

namespace molvolt {
namespace {

// A Ray is the line of sight through one place in a picture.
struct Ray {
  glm::vec3 from, direction;

  // Negative if it misses.
  float distance_to(const Vec3f& centre, float radius) const {
    const glm::vec3 offset = gl::to_glm(centre) - from;
    const float along = glm::dot(offset, direction);
    const glm::vec3 aside = offset - along * direction;
    const float inside = radius * radius - glm::dot(aside, aside);
    return inside > 0 ? along - std::sqrt(inside) : -1;
  }
};

// Reads only the cell that the point is in.
std::optional<double> potential_at(const RenderView& data, const Vec3d& point) {
  const Grid& grid = data.grid;
  if (std::min({grid.shape.x, grid.shape.y, grid.shape.z}) < 2) return std::nullopt;
  Vec3<Index> cell;
  for (int axis = 0; axis < 3; ++axis)
    cell[axis] = static_cast<Index>(std::clamp((point[axis] - grid.origin[axis]) / grid.spacing[axis], 0.0,
                                               static_cast<double>(grid.shape[axis] - 2)));
  std::array<float, 8> corners{};
  for (Index row = 0; row < 4; ++row)
    data.reader()(kValuesPart, grid.offset(cell.x + row / 2, cell.y + row % 2, cell.z) * Index{sizeof(float)},
                  2 * sizeof(float), &corners[2 * row]);
  const double value =
      MapView{corners.data(), {{2, 2, 2}, grid.point(cell.x, cell.y, cell.z), grid.spacing}}.at(point).value;
  return std::isnan(value) ? std::nullopt : std::optional(value);
}

Ray ray_through(const Viewpoint& viewpoint, glm::vec2 place) {
  constexpr float kFarBack = 1e3;  // an orthographic camera sees what is behind it too
  const glm::vec3 across((2 * place.x - 1) / viewpoint.projection[0][0], (1 - 2 * place.y) / viewpoint.projection[1][1],
                         0);
  const glm::vec3 aside = across * glm::mat3(viewpoint.view);
  return viewpoint.is_orthographic() ? Ray{viewpoint.eye + aside + kFarBack * viewpoint.backward, -viewpoint.backward}
                                     : Ray{viewpoint.eye, glm::normalize(aside - viewpoint.backward)};
}

}  // namespace

std::optional<glm::vec2> project(const Viewpoint& viewpoint, const glm::vec3& point) {
  const glm::vec4 clip = viewpoint.projection * viewpoint.view * glm::vec4(point, 1);
  if (clip.w <= 0) return std::nullopt;
  return glm::vec2(0.5F + clip.x / clip.w / 2, 0.5F - clip.y / clip.w / 2);
}

void Picker::measure_atoms(const Depiction& depiction) {
  constexpr float kLeast = 0.5F, kOfKnot = 1.7F;  // Å; so that a stick or a ribbon beside the atom counts
  is_uncut_ = depiction.is_uncut;
  radii_.assign(is_uncut_.size(), 0);
  for (const Depiction::Atoms& set : depiction.atoms)
    for (const int atom : set.drawn) radii_[atom] = std::max({radii_[atom], set.styles[atom].w, kLeast});
  for (const Depiction::Ribbons& ribbons : depiction.cartoons)
    for (const std::vector<Cartoon::Knot>& chain : ribbons.cartoon.chains())
      for (const Cartoon::Knot& knot : chain)
        for (const int atom : {knot.atom, knot.base.empty() ? knot.atom : knot.base[knot.base.size() / 2]})
          if (radii_[atom] == 0) radii_[atom] = kOfKnot;
  has_clear_surface_ = std::ranges::any_of(depiction.surfaces, [](const auto& surface) { return surface.opacity < 1; });
}

std::optional<Pick> Picker::pick(const RenderView& data, const Shot& shot, glm::vec2 place) {
  const Look& look = shot.look;
  const Mask marked = shot.highlight.of == data.structure ? shot.highlight.atoms : nullptr;
  if (DepictionKey key = depiction_depends_on(data, look, marked); std::exchange(depicted_, key) != key)
    measure_atoms(depict(data, look, marked));
  if (std::exchange(serial_, data.serial) != data.serial)
    surface_ = read_part<SurfaceVertex>(data, data.reader(), kSurfaceVerticesPart);

  const Viewpoint viewpoint = viewpoint_of(data, shot);
  const Ray ray = ray_through(viewpoint, place);
  std::optional<Pick> nearest;
  float reach = INFINITY;
  const auto offer = [&](const Pick& candidate, float radius, bool is_uncut) {
    const float distance = ray.distance_to(candidate.point, radius);
    if (distance <= 0 || distance >= reach ||
        (!is_uncut && glm::dot(viewpoint.clip, glm::vec4(gl::to_glm(candidate.point), 1)) > 0))
      return;
    nearest = candidate;
    nearest->distance = reach = distance;
  };
  for (int i = 0; i < std::ssize(radii_); ++i) offer({(*data.atoms)[i].position(), i}, radii_[i], is_uncut_[i]);
  if (look.has_surface() && !(has_clear_surface_ && nearest)) {  // atoms are picked through a clear surface
    const float gap = 0.8F * data.surface_spacing;
    for (const SurfaceVertex& vertex : surface_)
      offer({vertex.position, vertex.atom,
             std::isnan(vertex.potential) ? std::nullopt : std::optional<double>(vertex.potential), vertex.normal},
            gap, false);
  }
  if (look.slab && nearest && glm::dot(gl::to_glm(nearest->normal), ray.direction) > 0.2F) nearest.reset();  // the cap
  if (!look.slice) return nearest;
  const glm::vec4 plane = slice_plane(data.grid, look, viewpoint);
  const float distance = -glm::dot(plane, glm::vec4(ray.from, 1)) / glm::dot(glm::vec3(plane), ray.direction);
  if (!(distance > 0 && distance < reach)) return nearest;
  const glm::vec3 hit = ray.from + distance * ray.direction;
  const Vec3f point{hit.x, hit.y, hit.z};
  const std::optional<double> potential = potential_at(data, point.as<double>());
  return potential ? Pick{point, -1, potential, {}, distance} : nearest;
}

}  // namespace molvolt
