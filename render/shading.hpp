#pragma once

#include <optional>

#include "engine/settings/camera.hpp"
#include "render/gl.hpp"

namespace molvolt {

// A Shading is a viewpoint with all that shaders/shading.glsl needs to light solid things from it.
struct Shading : Viewpoint {
  bool writes_depths = false;  // a map of depths is drawn, in place of the picture
  bool is_multisampled = false;
  std::optional<float> cap_z;  // where in view space a surface's cut is capped, if it is

  GLuint light_map = 0;
  glm::mat4 whole_projection{1};  // of the light map, which is of the whole picture and not of a tile
  GLuint depth_map = 0;
  int outline_pixels = 0;
  glm::vec3 depth_cue{0, -1, 0}, depth_cue_colour{0};
  GLuint peeled = 0;  // a depth texture; only what lies behind it is drawn

  Shading placed(const Transform& placement) const {
    Shading moved = *this;
    static_cast<Viewpoint&>(moved) = of(placement);
    return moved;
  }
};

}  // namespace molvolt
