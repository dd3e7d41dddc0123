#pragma once

#include <glm/glm.hpp>
#include <glm/gtc/quaternion.hpp>
#include <span>

#include "compute/core/grid.hpp"
#include "compute/core/transform.hpp"

namespace molvolt {

struct Viewpoint {
  glm::mat4 view, projection;
  glm::vec3 eye, backward;      // where the camera is, and the direction it looks away from
  glm::vec4 clip{0, 0, 0, -1};  // a plane; what is on its positive side is cut away
  float line_pixels = 1;

  bool is_orthographic() const { return projection[3][3] == 1; }
  Viewpoint of(const Transform& placement) const;  // the same view, for data in coordinates that this places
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
  void face(const glm::vec3& normal);                            // turns the shortest way, to look against it
  void spin(float radians);                                      // about the view's upright
  void look_along(const glm::vec3& right, const glm::vec3& up);  // these become the view's two directions
  // Moves sideways and nearer, until spheres of this radius at the points just fill a view of this aspect.
  void fit(std::span<const glm::vec3> points, float radius, float aspect, bool is_orthographic);
  float half_side() const;  // of the view's shorter side, in Å at the target

  // `scene_radius` about the origin holds all that is drawn.
  Viewpoint viewpoint(float aspect, float scene_radius, bool is_orthographic = false) const;
  bool operator==(const Camera&) const = default;
};

}  // namespace molvolt
