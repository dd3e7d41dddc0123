#pragma once

#include <array>

#include "compute/core/vec3.hpp"

namespace molvolt {

// A transform moves a rigid body: it turns it about the origin, and then shifts it.
struct Transform {
  std::array<Vec3d, 3> rotation{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};  // by rows
  Vec3d shift;

  Vec3d operator()(const Vec3d& p) const {
    return Vec3d{dot(rotation[0], p), dot(rotation[1], p), dot(rotation[2], p)} + shift;
  }
  bool operator==(const Transform&) const = default;
};

}  // namespace molvolt
