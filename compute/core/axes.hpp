#pragma once

#include <cmath>

#include "compute/core/vec3.hpp"

// Building blocks for placing atoms. Atoms that coincide or lie in a line give an arbitrary answer, never a NaN.
namespace molvolt {

inline Vec3d unit(const Vec3d& v) { return length(v) > 1e-9 ? v * (1 / length(v)) : Vec3d{1, 0, 0}; }

// Axes are a right-handed orthonormal frame at an atom, with x along `first`, and y towards `second`.
struct Axes {
  Vec3d x, y, z;

  Axes(const Vec3d& first, const Vec3d& second) : x(unit(first)) {
    const Vec3d normal = cross(x, second);
    z = unit(length(normal) > 1e-6 ? normal : cross(x, std::abs(x.y) < 0.9 ? Vec3d{0, 1, 0} : Vec3d{0, 0, 1}));
    y = cross(z, x);
  }

  Vec3d to_local(const Vec3d& v) const { return {dot(v, x), dot(v, y), dot(v, z)}; }
  Vec3d to_world(const Vec3d& v) const { return x * v.x + y * v.y + z * v.z; }
};

}  // namespace molvolt
