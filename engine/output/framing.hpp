#pragma once

#include "engine/pipeline/render_data.hpp"
#include "engine/settings/camera.hpp"
#include "engine/settings/request.hpp"

namespace molvolt {

// The data of all that a picture shows. The first is the first entry's, even if that is hidden.
using Sides = std::vector<const RenderData*>;

template <class Data>
Sides sides_in(std::span<const Data> all) {
  Sides sides;
  for (const RenderData& data : all) sides.push_back(&data);
  return sides;
}

// Where the atoms are that the layers draw, in the first entry's coordinates; or, with a focus, where that is.
std::vector<glm::vec3> points_to_frame(const Sides& sides, const PictureSettings& picture);

// It looks at the focus; or at the grid if the picture shows that, and else at the atoms that are drawn.
Camera default_camera(const Sides& sides, const PictureSettings& picture);

void orient(Camera& camera, Orientation orientation, std::span<const glm::vec3> points);

// Leaves only a small margin round the atoms, in a view of this aspect. A grid on show keeps its framing.
void fit_camera(Camera& camera, const Sides& sides, const PictureSettings& picture, float aspect);

// How large the lettering is on a picture of this size, in multiples of the window's.
float type_scale_for(glm::ivec2 size, double dpi = 0);

// From a part towards its partner, where they touch. Nothing if they do not, or no binding energy is known.
std::optional<glm::vec3> buried_side(const Measures& measures);

}  // namespace molvolt
