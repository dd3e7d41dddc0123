#pragma once

#include <glm/glm.hpp>
#include <glm/gtc/quaternion.hpp>

#include "compute/model/grid.hpp"

namespace molvolt {

struct Viewpoint {
  glm::mat4 view, projection;
  glm::vec3 eye, backward;  // where the camera is, and the direction it looks away from
};

// Turns about a point that it looks at. Movements are given in heights of the view.
struct Camera {
  glm::vec3 target{0};
  glm::quat turn{1, 0, 0, 0};  // from the world to the view
  float distance = 100;

  static Camera framing(const Grid& grid);

  void orbit(glm::vec2 movement);
  void pan(glm::vec2 movement);
  void zoom(float factor);

  // `scene_radius` about the origin holds all that is drawn.
  Viewpoint viewpoint(float aspect, float scene_radius) const;
  bool operator==(const Camera&) const = default;
};

}  // namespace molvolt
