#pragma once

#include <cmath>
#include <cstdint>

#include "compute/core/host_device.hpp"

namespace molvolt {

// An Index is a count, or a position in an array. A grid can hold more than 2³² points.
using Index = std::int64_t;

MOLVOLT_HOST_DEVICE constexpr Index ceil_div(Index count, Index size) { return (count + size - 1) / size; }

// Unlike std::min and std::max, these work on the GPU, and unlike std::fmin and std::fmax, they are one instruction.
template <class T>
MOLVOLT_HOST_DEVICE constexpr T min_of(T a, T b) {
  return b < a ? b : a;
}

template <class T>
MOLVOLT_HOST_DEVICE constexpr T max_of(T a, T b) {
  return b > a ? b : a;
}

// A Vec3 is a position, a direction or a triple of counts, on the host or the GPU.
template <class T>
struct Vec3 {
  T x{}, y{}, z{};

  MOLVOLT_HOST_DEVICE T& operator[](int axis) { return axis == 0 ? x : axis == 1 ? y : z; }
  MOLVOLT_HOST_DEVICE const T& operator[](int axis) const { return axis == 0 ? x : axis == 1 ? y : z; }
  MOLVOLT_HOST_DEVICE Vec3 operator+(const Vec3& b) const { return {x + b.x, y + b.y, z + b.z}; }
  MOLVOLT_HOST_DEVICE Vec3 operator-(const Vec3& b) const { return {x - b.x, y - b.y, z - b.z}; }
  MOLVOLT_HOST_DEVICE Vec3 operator-() const { return {-x, -y, -z}; }
  MOLVOLT_HOST_DEVICE Vec3 operator*(T factor) const { return {x * factor, y * factor, z * factor}; }
  MOLVOLT_HOST_DEVICE Vec3& operator+=(const Vec3& b) { return *this = *this + b; }
  MOLVOLT_HOST_DEVICE Vec3& operator-=(const Vec3& b) { return *this = *this - b; }
  bool operator==(const Vec3&) const = default;

  template <class Other>
  MOLVOLT_HOST_DEVICE Vec3<Other> as() const {
    return {static_cast<Other>(x), static_cast<Other>(y), static_cast<Other>(z)};
  }
};

using Vec3f = Vec3<float>;
using Vec3d = Vec3<double>;

template <class T>
MOLVOLT_HOST_DEVICE T dot(const Vec3<T>& a, const Vec3<T>& b) {
  return a.x * b.x + a.y * b.y + a.z * b.z;
}

template <class T>
MOLVOLT_HOST_DEVICE Vec3<T> cross(const Vec3<T>& a, const Vec3<T>& b) {
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

template <class T>
MOLVOLT_HOST_DEVICE T length(const Vec3<T>& a) {
  return std::sqrt(dot(a, a));
}

}  // namespace molvolt
