#pragma once

#include <glm/glm.hpp>
#include <glm/gtc/quaternion.hpp>

#include "compute/core/grid.hpp"

namespace molvolt {

struct Viewpoint {
  glm::mat4 view, projection;
  glm::vec3 eye, backward;      // where the camera is, and the direction it looks away from
  glm::vec4 clip{0, 0, 0, -1};  // a plane; what is on its positive side is cut away
  float line_pixels = 1;
};

// Turns about a point that it looks at. Movements are given in heights of the view.
struct Camera {
  glm::vec3 target{0};
  glm::quat turn{1, 0, 0, 0};  // from the world to the view
  float distance = 100;

  static Camera framing(const Grid& grid);
  static Camera framing(const Vec3d& centre, double radius);

  void orbit(glm::vec2 movement);
  void pan(glm::vec2 movement);
  void zoom(float factor);
  void face(const glm::vec3& normal);  // turns the shortest way, to look against it
  void spin(float radians);            // about the view's upright

  // `scene_radius` about the origin holds all that is drawn.
  Viewpoint viewpoint(float aspect, float scene_radius) const;
  bool operator==(const Camera&) const = default;
};

}  // namespace molvolt
