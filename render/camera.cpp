#include "render/camera.hpp"

#include <algorithm>
#include <cmath>
#include <glm/gtc/matrix_transform.hpp>

#include "render/gl.hpp"

namespace molvolt {
namespace {

constexpr float kHalfHeightAtOne = 0.25F;  // a field of view of 28°

}  // namespace

Camera Camera::framing(const Grid& grid) {
  const glm::vec3 low = gl::to_glm(grid.origin);
  const glm::vec3 high = gl::to_glm(grid.last_point());
  Camera camera{.target = (low + high) / 2.0F,
                .distance = std::max(0.43F * glm::distance(low, high), 2.0F) / kHalfHeightAtOne};
  camera.orbit({-0.11F, 0});  // from a little aside, so that a slice across z looks like a plane
  camera.orbit({0, 0.07F});
  return camera;
}

void Camera::orbit(glm::vec2 movement) {
  constexpr float kRadiansPerHeight = 4;
  const float reach = glm::length(movement);
  if (reach == 0) return;
  turn = glm::normalize(glm::angleAxis(reach * kRadiansPerHeight, glm::vec3(movement.y, movement.x, 0) / reach) * turn);
}

void Camera::pan(glm::vec2 movement) {
  target -= glm::conjugate(turn) * glm::vec3(movement.x, -movement.y, 0) * (2 * kHalfHeightAtOne * distance);
}

void Camera::zoom(float factor) { distance = std::clamp(distance / factor, 2.0F, 1e7F); }

Viewpoint Camera::viewpoint(float aspect, float scene_radius) const {
  const glm::vec3 backward = glm::conjugate(turn) * glm::vec3(0, 0, 1);
  const glm::vec3 eye = target + backward * distance;
  const float to_origin = glm::dot(eye, backward);
  const float near = std::max(to_origin - scene_radius, distance / 50);
  const float far = std::max(to_origin + scene_radius, 2 * near);
  // A tall view widens its angle, so that what fits a square one still fits.
  const float half_height = kHalfHeightAtOne / std::min(aspect, 1.0F);
  return {.view = glm::translate(glm::mat4_cast(turn), -eye),
          .projection = glm::perspective(2 * std::atan(half_height), aspect, near, far),
          .eye = eye,
          .backward = backward};
}

}  // namespace molvolt
