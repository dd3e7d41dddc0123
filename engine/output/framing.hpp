#pragma once

#include "engine/pipeline/render_data.hpp"
#include "engine/settings/camera.hpp"
#include "engine/settings/look.hpp"

namespace molvolt {

// It looks at the grid if the picture shows that, and else at the atoms that are drawn.
Camera default_camera(const RenderData& data, const Look& look);

// How large the lettering is on a picture of this size, in multiples of the window's.
float type_scale_for(glm::ivec2 size);

// From a part towards its partner, where they touch. Nothing if they do not, or no binding energy is known.
std::optional<glm::vec3> buried_side(const Measures& measures);

}  // namespace molvolt
