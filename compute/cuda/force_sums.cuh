#pragma once

#include "compute/core/dynamics.hpp"

// Threads add their shares as 64-bit integers, so the totals do not depend on who comes first.
namespace molvolt::cuda {

// Steps of 2⁻²⁶ = 1.5e-8 leave room for 137 times kMaxForce.
constexpr float kFixedPointScale = 0x1p26F;

// A FixedPoint is a sum, in fixed point, that any thread may add to.
struct FixedPoint {
  unsigned long long bits;

  __device__ __forceinline__ static FixedPoint of(float value) {
    constexpr auto kLimit = static_cast<float>(2 * kMaxForce);
    const float clipped = fminf(fmaxf(value, -kLimit), kLimit);  // NaN becomes -kLimit
    return {static_cast<unsigned long long>(__float2ll_rn(clipped * kFixedPointScale))};
  }

  __device__ __forceinline__ void add(float value) { atomicAdd(&bits, of(value).bits); }

  MOLVOLT_HOST_DEVICE double value() const {
    return static_cast<double>(static_cast<long long>(bits)) / kFixedPointScale;
  }
};

// ForceSums hold each atom's force, Born integral and dE/dR. There is one array for each quantity, so that a warp's
// additions fall side by side.
struct ForceSums {
  static constexpr int kArrays = 5;
  FixedPoint* data;
  int atoms;

  MOLVOLT_HOST_DEVICE FixedPoint& at(int array, int atom) const { return data[array * atoms + atom]; }
  MOLVOLT_HOST_DEVICE FixedPoint& integral(int atom) const { return at(3, atom); }
  MOLVOLT_HOST_DEVICE FixedPoint& by_radius(int atom) const { return at(4, atom); }  // dE/dR

  MOLVOLT_HOST_DEVICE Vec3d force(int atom) const {
    return {at(0, atom).value(), at(1, atom).value(), at(2, atom).value()};
  }

  __device__ __forceinline__ void add_force(int atom, const Vec3f& force) const {
    at(0, atom).add(force.x);
    at(1, atom).add(force.y);
    at(2, atom).add(force.z);
  }

  __device__ __forceinline__ void clear(int atom) const {
#pragma unroll
    for (int array = 0; array < kArrays; ++array) at(array, atom).bits = 0;
  }
};

}  // namespace molvolt::cuda
