#pragma once

#include <functional>

#include "render/program.hpp"
#include "render/texture_target.hpp"

namespace molvolt {

// LightMaps hold what solid things need to know of each other: how much light reaches each, and where each has an edge
// with something far behind it. They are made before the picture, by drawing those things' depths.
class LightMaps {
 public:
  using DrawSolids = std::function<void(const Shading&)>;

  // A Reach says where the things are, in view space.
  struct Reach {
    float distance;      // to the camera's target
    float half_side;     // of the view there, across its shorter side
    float scene_radius;  // about the target
  };

  // Ambient occlusion and shadows, for a whole picture of this size. The map may be smaller, since both are soft.
  void map_light(const Shading& whole, glm::ivec2 size, const Reach& reach, const Look& look, const DrawSolids& draw);
  GLuint light() const { return light_.colour(); }

  // For silhouettes. It is of the picture's own resolution, and so of one tile.
  GLuint map_depths(const Shading& tile, glm::ivec2 size, const DrawSolids& draw);

 private:
  glm::mat4 map_shadows(const Shading& whole, glm::ivec2 size, const Reach& reach, const DrawSolids& draw);

  gl::Program light_program_{"screen.vert", "light.frag"}, blur_program_{"screen.vert", "light_blur.frag"};
  gl::VertexArray no_attributes_;
  TextureTarget depths_{GL_RGBA32F}, shadows_{GL_RGBA32F}, noisy_{GL_RGBA32F}, light_{GL_RGBA32F}, tile_{GL_RGBA32F};
};

}  // namespace molvolt
