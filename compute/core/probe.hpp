#pragma once

#include "compute/core/sum_job.hpp"

namespace molvolt {

// At one point: the potential in kcal/(mol e), and minus its gradient.
struct Reading {
  double potential = 0;
  Vec3d field;

  MOLVOLT_HOST_DEVICE Reading operator+(const Reading& other) const {
    return {potential + other.potential, field + other.field};
  }
};

// The pointers are in the memory of the device that does the job.
struct ProbeJob {
  const PointCharge* charges;
  Index charge_count;
  const Vec3f* points;  // in the charges' frame
  Index point_count;
  PairPotential potential;
  Reading* readings;
};

}  // namespace molvolt
