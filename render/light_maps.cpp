#include "render/light_maps.hpp"

#include <algorithm>
#include <glm/gtc/matrix_transform.hpp>

namespace molvolt {
namespace {

constexpr glm::vec3 kTowardsKeyLight{-0.38F, 0.52F, 0.765F};  // in view space, as in common.glsl

// It keeps the viewpoint and the cap, and reads no map.
Shading for_depths(const Shading& shading) {
  Shading plain{static_cast<const Viewpoint&>(shading)};
  plain.writes_depths = true;
  plain.cap_z = shading.cap_z;
  return plain;
}

}  // namespace

// Returns the matrix that light.frag finds a place's pixel in the map with. A cap casts no shadow.
glm::mat4 LightMaps::map_shadows(const Shading& whole, glm::ivec2 size, const Reach& reach, const DrawSolids& draw) {
  const glm::vec2 sides = size;
  const float half =
      std::min(reach.scene_radius, 1.2F * reach.half_side * glm::length(sides) / std::min(sides.x, sides.y));
  const glm::vec3 target(0, 0, -reach.distance);
  const glm::mat4 to_light = glm::lookAt(target, target - kTowardsKeyLight, {0, 1, 0});
  Shading from_light = for_depths(whole);
  from_light.cap_z.reset();
  from_light.view = to_light * whole.view;
  from_light.projection = glm::ortho(-half, half, -half, half, -reach.scene_radius, reach.scene_radius);
  shadows_.begin(glm::ivec2(std::max(size.x, size.y)));
  draw(from_light);
  return glm::scale(glm::mat4(1), {1 / half, 1 / half, 1}) * to_light;
}

void LightMaps::map_light(const Shading& whole, glm::ivec2 size, const Reach& reach, const Look& look,
                          const DrawSolids& draw) {
  constexpr float kMostPixels = 1e6;
  const glm::vec2 sides = size;
  size = glm::max(glm::ivec2(sides * std::min(1.0F, std::sqrt(kMostPixels / (sides.x * sides.y)))), 1);
  const glm::mat4 to_light = look.shadows ? map_shadows(whole, size, reach, draw) : glm::mat4(1);
  depths_.begin(size);
  draw(for_depths(whole));

  for (const GLenum mode : {GL_DEPTH_TEST, GL_CLIP_DISTANCE0}) glDisable(mode);
  glBindVertexArray(no_attributes_.id());
  noisy_.begin(size);
  light_program_.use(static_cast<const Viewpoint&>(whole));
  light_program_.set_texture("depths", 0, depths_.colour());
  light_program_.set_texture("shadows", 1, look.shadows ? shadows_.colour() : 0);
  light_program_.set("to_light", to_light);
  light_program_.set("occlusion_reach", look.occlusion ? std::clamp(0.3F * reach.half_side, 4.0F, 40.0F) : 0.0F);
  light_program_.set("shadow_softness", look.shadows ? 0.25F + 0.025F * reach.half_side : 0.0F);
  glDrawArrays(GL_TRIANGLES, 0, 6);

  light_.begin(size);
  blur_program_.use();
  blur_program_.set_texture("noisy", 0, noisy_.colour());
  blur_program_.set("tolerance", 0.4F + 24 * reach.half_side / static_cast<float>(std::min(size.x, size.y)));
  glDrawArrays(GL_TRIANGLES, 0, 6);
  for (const int unit : {0, 1}) blur_program_.set_texture("noisy", unit, 0);
  for (const GLenum mode : {GL_DEPTH_TEST, GL_CLIP_DISTANCE0}) glEnable(mode);
  gl::check("mapping the light");
}

GLuint LightMaps::map_depths(const Shading& tile, glm::ivec2 size, const DrawSolids& draw) {
  tile_.begin(size);
  draw(for_depths(tile));
  return tile_.colour();
}

}  // namespace molvolt
