#pragma once

#include <cmath>
#include <numbers>

#include "compute/core/vec3.hpp"

// Building blocks for placing atoms. Atoms that coincide or lie in a line give an arbitrary answer, never a NaN.
namespace molvolt {

inline Vec3d unit(const Vec3d& v) { return length(v) > 1e-9 ? v * (1 / length(v)) : Vec3d{1, 0, 0}; }

inline double radians_between(const Vec3d& a, const Vec3d& b) { return std::atan2(length(cross(a, b)), dot(a, b)); }
inline double degrees_between(const Vec3d& a, const Vec3d& b) { return radians_between(a, b) * 180 / std::numbers::pi; }

// One of so many directions that are spread evenly over a sphere, on a Fibonacci spiral.
inline Vec3d spiral_direction(int n, int count) {
  const double z = 1 - (2 * n + 1.0) / count;
  const double angle = 2 * std::numbers::pi * n / std::numbers::phi;
  const double radius = std::sqrt(1 - z * z);
  return {radius * std::cos(angle), radius * std::sin(angle), z};
}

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
