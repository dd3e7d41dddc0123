#pragma once

#include "compute/model/probe.hpp"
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

}  // namespace molvolt
