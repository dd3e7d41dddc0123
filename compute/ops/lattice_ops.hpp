// These ops take charges to their smoothed potential on a periodic lattice. A Fourier transform comes before Convolve,
// and its inverse after.
#pragma once

#include <atomic>

#include "compute/core/grid.hpp"
#include "compute/physics/ewald.hpp"

namespace molvolt {

// Charges are added as whole numbers, so the sum does not depend on the order. This leaves room for 32 e at a point.
constexpr float kLatticeScale = 0x1p26F;

// Calls visit(point, i, j) for the points of a stencil's k-th layer across z.
template <class Visit>
MOLVOLT_HOST_DEVICE void for_layer(const Stencil<float>& stencil, const Vec3<int>& shape, int k, Visit visit) {
  const int z = stencil.z.point(k, shape.z);
  MOLVOLT_UNROLL
  for (int i = 0; i < kSplineOrder; ++i) {
    MOLVOLT_UNROLL
    for (int j = 0; j < kSplineOrder; ++j)
      visit((stencil.x.point(i, shape.x) * shape.y + stencil.y.point(j, shape.y)) * shape.z + z, i, j);
  }
}

MOLVOLT_HOST_DEVICE void spread_layer(const Stencil<float>& stencil, const Vec3<int>& shape, int k, float charge,
                                      int* lattice) {
  const float share = charge * kLatticeScale * pick(stencil.z.weight, k);
  for_layer(stencil, shape, k, [&](int point, int i, int j) {
    const auto whole = static_cast<int>(std::rint(share * stencil.x.weight[i] * stencil.y.weight[j]));
#ifdef __CUDA_ARCH__
    atomicAdd(lattice + point, whole);
#else
    std::atomic_ref(lattice[point]).fetch_add(whole, std::memory_order_relaxed);
#endif
  });
}

// A LayerSum is one layer's part of the potential at a point, and of its gradient in fractional coordinates.
struct LayerSum {
  float potential;
  Vec3f by_fractions;
};

MOLVOLT_HOST_DEVICE LayerSum gather_layer(const Stencil<float>& stencil, const Vec3<int>& shape, int k,
                                          const float* lattice) {
  Vec3f sum;  // by x, by y, and plain
  for_layer(stencil, shape, k, [&](int point, int i, int j) {
    const Spline<float>& x = stencil.x;
    const Spline<float>& y = stencil.y;
    sum += Vec3f{x.slope[i] * y.weight[j], x.weight[i] * y.slope[j], x.weight[i] * y.weight[j]} * lattice[point];
  });
  const float weight = pick(stencil.z.weight, k);
  return {sum.z * weight, {sum.x * weight, sum.y * weight, sum.z * pick(stencil.z.slope, k)}};
}

// SpreadCharges adds the charges to the lattice. An item is one layer of one charge's stencil.
struct SpreadCharges {
  const PointCharge* charges;
  Cell reciprocal;
  Vec3<int> shape;
  int* lattice;

  MOLVOLT_HOST_DEVICE void operator()(Index n) const {
    const PointCharge atom = charges[n / kSplineOrder];
    spread_layer({reciprocal, shape, atom.position().as<double>()}, shape, static_cast<int>(n % kSplineOrder),
                 atom.charge, lattice);
  }
};

// TakeCharges turns each lattice point's whole number into a float, and leaves a zero for the next time.
struct TakeCharges {
  int* lattice;
  float* values;

  MOLVOLT_HOST_DEVICE void operator()(Index n) const {
    values[n] = static_cast<float>(lattice[n]) / kLatticeScale;
    lattice[n] = 0;
  }
};

// Convolve multiplies each wave by the influence function.
struct Convolve {
  Influence<float> influence;
  Wave<float>* waves;

  MOLVOLT_HOST_DEVICE void operator()(Index n) const {
    const float factor = influence(n);
    waves[n] = {waves[n].real * factor, waves[n].imaginary * factor};
  }
};

// SampleLattice interpolates the lattice's potential at each point of a map.
struct SampleLattice {
  const float* lattice;
  Cell reciprocal;
  Vec3<int> shape;
  Grid grid;
  float* values;

  MOLVOLT_HOST_DEVICE void operator()(Index at) const {
    const Stencil<float> stencil(reciprocal, shape, grid.point(at));
    float sum = 0;
    MOLVOLT_UNROLL
    for (int k = 0; k < kSplineOrder; ++k) sum += gather_layer(stencil, shape, k, lattice).potential;
    values[at] = sum;
  }
};

}  // namespace molvolt
