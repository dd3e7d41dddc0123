// These ops check a map against float64 at sample points.
#pragma once

#include "compute/core/sum_job.hpp"
#include "compute/physics/formulas.hpp"

namespace molvolt {

constexpr double kLeastSampleDistance = 1;  // Å from any atom

// SumAtSamples sums the potential in float64, without the prefactor. An item is one point and one run of `each`
// charges, with the points fastest. The sum is NaN where a charge is too near.
struct SumAtSamples {
  const PointCharge* charges;
  Index charge_count, each;
  const Vec3d* points;
  Index point_count;
  PairPotential potential;
  double* sums;

  MOLVOLT_HOST_DEVICE void operator()(Index item) const {
    const Index run = item / point_count;
    const Vec3d point = points[item % point_count];
    double sum = 0;
    for (Index i = run * each; i < (run + 1) * each && i < charge_count; ++i) {
      const PointCharge atom = charges[i];
      const Vec3d d = point - atom.position().as<double>();
      const double r2 = dot(d, d) + kSoftening;
      const double q = r2 < kLeastSampleDistance * kLeastSampleDistance ? NAN : atom.charge;
      sum += pair_potential_of(potential, q, r2);
    }
    sums[item] = sum;
  }
};

// Gather picks the values at the given places.
struct Gather {
  const float* values;
  const Index* places;
  float* picked;
  MOLVOLT_HOST_DEVICE void operator()(Index n) const { picked[n] = values[places[n]]; }
};

}  // namespace molvolt
