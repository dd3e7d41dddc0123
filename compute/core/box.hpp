#pragma once

#include "compute/core/vec3.hpp"

namespace molvolt {

// A Box lies along the axes, between two corners.
struct Box {
  Vec3d low, high;

  Vec3d centre() const { return (low + high) * 0.5; }
  bool contains(const Vec3d& point) const {
    return point.x >= low.x && point.x <= high.x && point.y >= low.y && point.y <= high.y && point.z >= low.z &&
           point.z <= high.z;
  }
  bool operator==(const Box&) const = default;
};

inline Box widened(const Box& box, double margin) {
  return {box.low - Vec3d{margin, margin, margin}, box.high + Vec3d{margin, margin, margin}};
}

// The least box that holds both.
inline Box enclosing(Box box, const Box& other) {
  for (int axis = 0; axis < 3; ++axis) {
    box.low[axis] = min_of(box.low[axis], other.low[axis]);
    box.high[axis] = max_of(box.high[axis], other.high[axis]);
  }
  return box;
}

}  // namespace molvolt
