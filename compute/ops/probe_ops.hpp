#pragma once

#include "compute/core/probe.hpp"
#include "compute/ops/map_view.hpp"
#include "compute/physics/formulas.hpp"

namespace molvolt {

// The reading at a point from every `stride`-th charge, from the `first` on.
template <Model model>
MOLVOLT_HOST_DEVICE Reading partial_reading(const ProbeJob& job, Index point, Index first, Index stride) {
  const Vec3d at = job.points[point].as<double>();
  Reading sum;
  for (Index a = first; a < job.charge_count; a += stride) {
    const PointCharge atom = job.charges[a];
    const Vec3d d = at - atom.position().as<double>();
    const double r2 = dot(d, d) + kSoftening;
    const double potential =
        job.potential.prefactor * pair_potential<model, double>(atom.charge, r2, job.potential.kappa);
    // -r V'/V: how steeply the potential falls.
    const double steepness = model == Model::vacuum     ? 1
                             : model == Model::distance ? 2
                                                        : 1 + job.potential.kappa * std::sqrt(r2);
    sum = sum + Reading{potential, d * (potential * steepness / r2)};
  }
  return sum;
}

// For each charge: its own part of the reading at the job's first point.
struct ReadShares {
  ProbeJob job;

  MOLVOLT_HOST_DEVICE void operator()(Index atom) const {
    const Model model = job.potential.model;
    job.readings[atom] = model == Model::vacuum     ? partial_reading<Model::vacuum>(job, 0, atom, job.charge_count)
                         : model == Model::distance ? partial_reading<Model::distance>(job, 0, atom, job.charge_count)
                                                    : partial_reading<Model::debye>(job, 0, atom, job.charge_count);
  }
};

// For one item. Outside the map, the potential is NaN.
struct ReadMap {
  MapView map;
  Vec3d point;
  Reading* reading;

  MOLVOLT_HOST_DEVICE void operator()(Index /*item*/) const {
    const MapView::Sample<double> sample = map.at(point);
    *reading = {sample.value, -sample.gradient};
  }
};

}  // namespace molvolt
