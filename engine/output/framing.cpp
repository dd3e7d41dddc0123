#include "engine/output/framing.hpp"

#include <algorithm>
#include <vector>

#include "compute/core/axes.hpp"
#include "compute/core/elements.hpp"
#include "compute/topology/residue_kinds.hpp"
#include "compute/topology/rigid_fit.hpp"
#include "engine/output/depiction.hpp"
#include "engine/settings/focus.hpp"
#include "engine/settings/layer_plans.hpp"

namespace molvolt {
namespace {

constexpr float kAtomMargin = 3, kFocusMargin = 4.5F;  // Å

glm::vec3 as_glm(const Vec3d& v) { return {v.x, v.y, v.z}; }

std::vector<Vec3d> as_positions(std::span<const glm::vec3> points) {
  std::vector<Vec3d> positions;
  positions.reserve(points.size());
  for (const glm::vec3& point : points) positions.push_back({point.x, point.y, point.z});
  return positions;
}

glm::vec3 placed(const RenderData& data, Index atom) {
  return as_glm(data.placement((*data.atoms)[atom].position().as<double>()));
}

void add_drawn_points(std::vector<glm::vec3>& points, const RenderData& data, const Look& look) {
  std::vector<Mask> masks;
  for (const Layer& layer : layers_of(look, *data.structure)) {
    const bool is_cartoon = layer.style == LayerStyle::cartoon;
    masks.push_back(atoms_of(layer, *data.structure, data.drawn, data.entry));
    if (is_cartoon) masks.back() = atoms_of({.selection = "polymer"}, *data.structure, masks.back(), data.entry);
  }
  for (Index i = 0; i < std::ssize(*data.atoms); ++i)
    if (std::ranges::any_of(masks, [&](const Mask& mask) { return holds(mask, i); })) points.push_back(placed(data, i));
  for (const Stick& rim : membrane_disc(data, look).rims)
    points.push_back(as_glm(data.placement({rim.from.x, rim.from.y, rim.from.z})));
}

// In the first molecule on show that has it.
std::pair<const RenderData*, std::vector<int>> focus_in(const Sides& sides, const PictureSettings& picture) {
  for (const RenderData* data : sides) {
    std::vector<int> atoms =
        picture.hides(data->entry) ? std::vector<int>{} : focus_atoms(*data->structure, picture.look.focus);
    if (!atoms.empty()) return {data, std::move(atoms)};
  }
  return {};
}

// A ligand is seen flat, from its more open side. Anything else is seen from where least is in the way.
void face_focus(Camera& camera, const RenderData& data, const std::vector<int>& focus,
                std::span<const glm::vec3> points) {
  constexpr int kDirections = 200;
  constexpr float kWidth = 7, kFarthest = 40;  // Å, of the line of sight
  std::vector<glm::vec3> others;
  for (Index i = 0; i < std::ssize(*data.atoms); ++i)
    if (const glm::vec3 offset = placed(data, i) - camera.target;
        holds(data.drawn, i) && glm::length(offset) < kFarthest && !std::ranges::binary_search(focus, i))
      others.push_back(offset);
  const auto in_the_way = [&](const glm::vec3& direction) {
    float sum = 0;
    for (const glm::vec3& offset : others)
      if (const float along = glm::dot(offset, direction); along > 0)
        sum += std::exp((along * along - glm::dot(offset, offset)) / (kWidth * kWidth));
    return sum;
  };

  const std::array<Vec3d, 3> axes = principal_axes(as_positions(points));
  const Structure& structure = *data.structure;
  const bool is_ligand = focus.size() > 8 && !is_polymer(residue_kinds(structure)[structure.atoms[focus[0]].residue]);
  std::vector directions{as_glm(axes[2]), -as_glm(axes[2])};
  for (int n = 0; !is_ligand && n < kDirections; ++n) directions.push_back(as_glm(spiral_direction(n, kDirections)));
  const glm::vec3 best = std::ranges::min(directions, {}, in_the_way);
  const Axes frame({best.x, best.y, best.z}, axes[0]);
  camera.look_along(as_glm(frame.y), as_glm(frame.z));
}

}  // namespace

std::vector<glm::vec3> points_to_frame(const Sides& sides, const PictureSettings& picture) {
  std::vector<glm::vec3> points;
  const auto [focused, focus] = focus_in(sides, picture);
  for (const int atom : focus) points.push_back(placed(*focused, atom));
  for (const RenderData* data : sides)
    if (focus.empty() && !picture.hides(data->entry)) add_drawn_points(points, *data, picture.look);
  return points;
}

Camera default_camera(const Sides& sides, const PictureSettings& picture) {
  const auto [focused, focus] = focus_in(sides, picture);
  const bool has_membrane = sides[0]->membrane.has_value(), frames_grid = picture.look.shows_map() && focus.empty();
  const std::vector<glm::vec3> points =
      frames_grid && !has_membrane ? std::vector<glm::vec3>{} : points_to_frame(sides, picture);
  Camera camera = Camera::framing(sides[0]->grid);
  if (points.empty()) return camera;
  if (!frames_grid) {
    const std::vector<Vec3d> positions = as_positions(points);
    const Vec3d centre = focus.empty() ? bounding_box(positions).centre() : centroid(positions);
    double radius = 0;
    for (const Vec3d& position : positions) radius = std::max(radius, length(position - centre));
    camera = Camera::framing(centre,
                             focus.empty() ? radius + kAtomMargin : std::max(0.75 * radius + kFocusMargin, radius + 2));
  }
  if (!focus.empty()) {
    face_focus(camera, *focused, focus, points);
  } else if (has_membrane) {
    orient(camera, Orientation::upright, points);
  }
  return camera;
}

void orient(Camera& camera, Orientation orientation, std::span<const glm::vec3> points) {
  constexpr glm::vec3 kX{1, 0, 0}, kY{0, 1, 0}, kZ{0, 0, 1};
  std::vector<Vec3d> positions = as_positions(points);
  switch (orientation) {
    case Orientation::front: return camera.look_along(kX, kY);
    case Orientation::back: return camera.look_along(-kX, kY);
    case Orientation::left: return camera.look_along(kZ, kY);
    case Orientation::right: return camera.look_along(-kZ, kY);
    case Orientation::top: return camera.look_along(kX, -kZ);
    case Orientation::bottom: return camera.look_along(kX, kZ);
    case Orientation::principal: {
      const std::array<Vec3d, 3> axes = principal_axes(positions);
      return camera.look_along(as_glm(axes[0]), as_glm(axes[1]));
    }
    case Orientation::upright:
      for (Vec3d& position : positions) position.z = 0;
      camera.look_along(as_glm(Axes({0, 0, 1}, principal_axes(positions)[0]).y), kZ);
  }
}

void fit_camera(Camera& camera, const Sides& sides, const PictureSettings& picture, float aspect) {
  if (!picture.look.shows_map() && focus_in(sides, picture).second.empty())
    camera.fit(points_to_frame(sides, picture), kAtomMargin, aspect, picture.look.orthographic);
}

float type_scale_for(glm::ivec2 size, double dpi) {
  constexpr double kPoints = 8, kPointsPerInch = 72;
  constexpr double kPixelsAtScaleOne = 15.2;  // of the em; the window's 17 pixels are from ascender to descender
  if (dpi > 0) return static_cast<float>(std::clamp(kPoints / kPointsPerInch * dpi / kPixelsAtScaleOne, 0.2, 30.0));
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
