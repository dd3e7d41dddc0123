#pragma once

// A reciprocal square root made of integer operations and multiply-adds, which leaves the
// special-function units free to take other roots at the same time.
//
// Halving and negating the bits of s gives a guess y, with e = s y² between 3/4 and 27/32. The root
// is y / sqrt(e), and a cubic stands in for 1 / sqrt(e). It is the least-squares fit, in relative
// error, over all floats from 1 to 4: mean 0, r.m.s. 2.7e-7, at worst 1.1e-6. Written in
// u = e + shift it has no square term, and its leading factor is left to the caller.
namespace molvolt::cuda::fma_root {

constexpr float kScale = -0.688878576F;

// 0x5f200000 - bits / 2. Negated first, the halving and the addition are one instruction, with a constant in it.
__device__ __forceinline__ float guess(float s) {
  return __uint_as_float(0xdf200000 + ((0U - __float_as_uint(s)) >> 1));
}

// 1 / sqrt(s) = kScale × y × correction(s, y)
__device__ __forceinline__ float correction(float s, float y) {
  const float u = fmaf(s * y, y, -1.11767983F);
  return fmaf(fmaf(u, u, 0.711588264F), u, -1.36485875F);
}

}  // namespace molvolt::cuda::fma_root
