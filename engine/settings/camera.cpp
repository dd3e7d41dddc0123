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

void Camera::look_along(const glm::vec3& right, const glm::vec3& up) {
  turn = glm::normalize(glm::quat_cast(glm::transpose(glm::mat3(right, up, glm::cross(right, up)))));
}

void Camera::fit(std::span<const glm::vec3> points, float radius, float aspect, bool is_orthographic) {
  if (points.empty()) return;
  glm::vec3 low(INFINITY), high(-INFINITY);
  for (const glm::vec3& point : points) {
    low = glm::min(low, turn * point);
    high = glm::max(high, turn * point);
  }
  const glm::vec3 middle = (low + high) / 2.0F;
  target = glm::conjugate(turn) * middle;
  const glm::vec2 slopes = glm::vec2(aspect, 1) * (kHalfHeightAtOne / std::min(aspect, 1.0F));
  distance = 2;
  for (const glm::vec3& point : points) {
    const glm::vec3 at = turn * point - middle;
    const glm::vec2 needed = (glm::abs(glm::vec2(at)) + radius) / slopes;
    distance = std::max(distance, std::max(needed.x, needed.y) + (is_orthographic ? 0 : at.z));
  }
}

float Camera::half_side() const { return kHalfHeightAtOne * distance; }

Viewpoint Viewpoint::of(const Transform& placement) const {
  if (placement == Transform{}) return *this;
  glm::mat4 motion(1);
  for (int row = 0; row < 3; ++row)
    for (int column = 0; column < 4; ++column)
      motion[column][row] = static_cast<float>(column < 3 ? placement.rotation[row][column] : placement.shift[row]);
  Viewpoint moved = *this;
  moved.view = view * motion;
  moved.eye = glm::inverse(motion) * glm::vec4(eye, 1);
  moved.backward = backward * glm::mat3(motion);
  moved.clip = clip * motion;
  return moved;
}

Viewpoint Camera::viewpoint(float aspect, float scene_radius, bool is_orthographic) const {
  const glm::vec3 backward = glm::conjugate(turn) * glm::vec3(0, 0, 1);
  const glm::vec3 eye = target + backward * distance;
  const float to_origin = glm::dot(eye, backward);
  const float near = std::max(to_origin - scene_radius, distance / 50);
  const float far = std::max(to_origin + scene_radius, 2 * near);
  // A tall view widens its angle, so that what fits a square one still fits.
  const float half_height = kHalfHeightAtOne / std::min(aspect, 1.0F);
  const glm::vec2 half = glm::vec2(aspect, 1) * (half_height * distance);
  return {.view = glm::translate(glm::mat4_cast(turn), -eye),
          .projection = is_orthographic ? glm::ortho(-half.x, half.x, -half.y, half.y, to_origin - scene_radius, far)
                                        : glm::perspective(2 * std::atan(half_height), aspect, near, far),
          .eye = eye,
          .backward = backward};
}

}  // namespace molvolt
