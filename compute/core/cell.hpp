#pragma once

#include <optional>

#include "compute/core/vec3.hpp"

namespace molvolt {

// A Cell is a periodic box, with a along x and b in the xy plane, and none of the three leaning by more than half of an
// earlier one. The brick with sides a.x, b.y and c.z then tiles space as the box does.
template <class T>
struct CellOf {
  Vec3<T> a, b, c;

  MOLVOLT_HOST_DEVICE Vec3<T> brick() const { return {a.x, b.y, c.z}; }
  MOLVOLT_HOST_DEVICE T volume() const { return a.x * b.y * c.z; }
  MOLVOLT_HOST_DEVICE Vec3<T> at(const Vec3<T>& counts) const { return a * counts.x + b * counts.y + c * counts.z; }
  CellOf scaled(T factor) const { return {a * factor, b * factor, c * factor}; }
  bool is_rectangular() const { return b.x == 0 && c.x == 0 && c.y == 0; }
  T width() const { return std::fmin(std::fmin(a.x, b.y), c.z); }  // no two images of a point are nearer

  // The lattice vector whose removal puts a point in the brick about the origin.
  MOLVOLT_HOST_DEVICE Vec3<T> home_of(const Vec3<T>& point) const {
    Vec3<T> home = c * std::rint(point.z / c.z);
    home += b * std::rint((point.y - home.y) / b.y);
    return home + a * std::rint((point.x - home.x) / a.x);
  }

  // A point's fractional coordinates are its dot products with these three.
  MOLVOLT_HOST_DEVICE CellOf reciprocal() const {
    const T scale = 1 / volume();
    return {cross(b, c) * scale, cross(c, a) * scale, cross(a, b) * scale};
  }

  template <class Other>
  MOLVOLT_HOST_DEVICE CellOf<Other> as() const {
    return {a.template as<Other>(), b.template as<Other>(), c.template as<Other>()};
  }

  bool operator==(const CellOf&) const = default;
};

using Cell = CellOf<double>;

// These two return nothing for numbers that describe no box, such as the zeros or ones that programs write for none.
std::optional<Cell> cell_of(const Vec3d& lengths, const Vec3d& degrees);
std::optional<Cell> reduced(Cell cell);

Vec3d lengths_of(const Cell& cell);
Vec3d degrees_of(const Cell& cell);  // α, β, γ

Vec3d nearest_image(const Cell& cell, const Vec3d& point);  // the point's image that is nearest the origin

}  // namespace molvolt
