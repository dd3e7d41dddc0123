#pragma once

#include "compute/core/probe.hpp"
#include "compute/ops/map_view.hpp"
#include "compute/physics/formulas.hpp"

namespace molvolt {

// The reading at a point from every `stride`-th charge, from the `first` on.
template <PairLaw law>
MOLVOLT_HOST_DEVICE Reading partial_reading(const ProbeJob& job, Index point, Index first, Index stride) {
  const Vec3d at = job.points[point].as<double>();
  Reading sum;
  for (Index a = first; a < job.charge_count; a += stride) {
    const PointCharge atom = job.charges[a];
    const Vec3d d = at - atom.position().as<double>();
    const double r2 = dot(d, d) + kSoftening;
    const double potential =
        job.potential.prefactor * pair_potential<law, double>(atom.charge, r2, job.potential.kappa);
    // -r V'/V: how steeply the potential falls.
    const double steepness = law == PairLaw::vacuum     ? 1
                             : law == PairLaw::distance ? 2
                                                        : 1 + job.potential.kappa * std::sqrt(r2);
    sum = sum + Reading{potential, d * (potential * steepness / r2)};
  }
  return sum;
}

// ReadShares finds each charge's own part of the reading at the job's first point.
struct ReadShares {
  ProbeJob job;

  MOLVOLT_HOST_DEVICE void operator()(Index atom) const {
    job.readings[atom] = with_law(job.potential.law, [&](auto law) {
      return partial_reading<decltype(law)::value>(job, 0, atom, job.charge_count);
    });
  }
};

// ReadMap interpolates a reading at each point from a map. Outside the map, the potential is NaN.
struct ReadMap {
  MapView map;
  const Vec3d* points;
  Reading* readings;

  MOLVOLT_HOST_DEVICE void operator()(Index n) const {
    const MapView::Sample<double> sample = map.at(points[n]);
    readings[n] = {sample.value, -sample.gradient};
  }
};

}  // namespace molvolt
