#include "engine/settings/camera.hpp"

#include <algorithm>
#include <cmath>
#include <glm/gtc/matrix_transform.hpp>

namespace molvolt {
namespace {

constexpr float kHalfHeightAtOne = 0.25F;  // a field of view of 28°

}  // namespace

Camera Camera::framing(const Grid& grid) {
  return framing((grid.origin + grid.last_point()) * 0.5, 0.43 * length(grid.last_point() - grid.origin));
}

Camera Camera::framing(const Vec3d& centre, double radius) {
  Camera camera{.target = glm::vec3(centre.x, centre.y, centre.z),
                .distance = static_cast<float>(std::max(radius, 2.0)) / kHalfHeightAtOne};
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

void Camera::face(const glm::vec3& normal) {
  if (glm::length(normal) > 0)
    turn = glm::normalize(glm::quat(turn * glm::normalize(normal), glm::vec3(0, 0, 1)) * turn);
}

void Camera::spin(float radians) { turn = glm::normalize(glm::angleAxis(radians, glm::vec3(0, 1, 0)) * turn); }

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
