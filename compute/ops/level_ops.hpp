// The parts of multilevel summation that are written once for the CPU and the GPU.
#pragma once

#include "compute/ops/target_ops.hpp"
#include "compute/physics/levels.hpp"

namespace molvolt {

// ChargeBounds are the bounding box and the count of the atoms that have a charge.
struct ChargeBounds {
  Vec3f low{INFINITY, INFINITY, INFINITY}, high{-INFINITY, -INFINITY, -INFINITY};
  double total = 0;  // of the charges' absolute values
  Index count = 0;

  MOLVOLT_HOST_DEVICE void add(const ChargeBounds& more) {
    for (int axis = 0; axis < 3; ++axis) {
      low[axis] = more.low[axis] < low[axis] ? more.low[axis] : low[axis];
      high[axis] = more.high[axis] > high[axis] ? more.high[axis] : high[axis];
    }
    total += more.total;
    count += more.count;
  }
};

// BoundCharges finds the bounds of each run of `each` charges.
struct BoundCharges {
  const PointCharge* charges;
  Index count, each;
  ChargeBounds* bounds;

  MOLVOLT_HOST_DEVICE void operator()(Index run) const {
    ChargeBounds found;
    for (Index i = run * each; i < (run + 1) * each && i < count; ++i) {
      const PointCharge atom = charges[i];
      if (is_charged(atom)) found.add({atom.position(), atom.position(), std::fabs(atom.charge), 1});
    }
    bounds[run] = found;
  }
};

// Taps name the run of inputs that one output along a sweep's axis is a weighted sum of.
struct Taps {
  int first, count;
  int weights;  // where they start
};

// A Sweep is a banded matrix, applied along the middle axis of values[outer][length][inner]. Restriction, convolution,
// prolongation and interpolation are each three of these. A convolution has a channel for each of its Gaussians: its
// first sweep fans one input out to them, and its last adds them up. An item is an output value. Each back end has
// its own loops for it, and takes all the items at once.
struct Sweep {
  const float* in;
  float* out;
  const Taps* taps;  // [channel][out_length]
  const float* weights;
  Index outer, inner;
  int in_length, out_length;
  int in_channels, out_channels;
  bool accumulate;

  MOLVOLT_HOST_DEVICE Index items() const { return out_channels * outer * out_length * inner; }

  // Calls visit(inputs, weights, count) for each channel that adds to a line of outputs. Inputs lie `inner` apart.
  template <class Visit>
  MOLVOLT_HOST_DEVICE void for_taps(Index channel, Index block, Index place, Visit visit) const {
    for (Index c = channel; c < (out_channels == 1 ? in_channels : channel + 1); ++c) {
      const Taps run = taps[c * out_length + place];
      visit(in + (((in_channels == 1 ? 0 : c) * outer + block) * in_length + run.first) * inner, weights + run.weights,
            run.count);
    }
  }
};

// LevelsAtTargets finds the potential at each target, from the finest lattice and the charges near by.
struct LevelsAtTargets {
  ChargeCells cells;
  NearSeries series;
  LatticeBox box;
  double spacing;
  const float* lattice;
  Targets targets;

#ifdef __CUDA_ARCH__
  using Real = float;
#else
  using Real = double;
#endif

  template <PairLaw law>
  MOLVOLT_HOST_DEVICE Real near_part(const Vec3f& point) const {
    const Vec3f reach{series.cutoff, series.cutoff, series.cutoff};
    const float scale = 1 / (series.cutoff * series.cutoff);
    Real sum = 0;
    cells.for_runs(point - reach, point + reach, [&](int begin, int end) {
      for (int i = begin; i < end; ++i) {
        const PointCharge atom = cells.charges[i];
        const Vec3f d = point - atom.position();
        const float r2 = (dot(d, d) + static_cast<float>(kSoftening)) * scale;
        if (r2 < 1) sum += atom.charge * near_potential<law, kMostNearTerms, Real>(series.smooth, r2, series.kappa);
      }
    });
    return series.scale * sum;
  }

  MOLVOLT_HOST_DEVICE void operator()(Index n) const {
    const Vec3f point = targets.position(n);
    const SplineWeights x(point.x, spacing);
    const SplineWeights y(point.y, spacing);
    const SplineWeights z(point.z, spacing);
    Real sum = with_law(series.law, [&](auto law) { return near_part<decltype(law)::value>(point); });
    for (int column = 0; column < kLevelOrder * kLevelOrder; ++column) {
      const float* values =
          lattice + box.offset(x.first + column / kLevelOrder, y.first + column % kLevelOrder, z.first);
      float along = 0;
      MOLVOLT_UNROLL
      for (int k = 0; k < kLevelOrder; ++k) along += z.weight[k] * values[k];
      sum += pick(x.weight, column / kLevelOrder) * pick(y.weight, column % kLevelOrder) * along;
    }
    targets.potential(n) = static_cast<float>(sum);
  }
};

}  // namespace molvolt
