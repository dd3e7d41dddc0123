#pragma once

#include "compute/core/sum_job.hpp"

namespace molvolt {

// A Reading is the potential at one point, in kcal/(mol e), and the field there, which is minus its gradient.
struct Reading {
  double potential = 0;
  Vec3d field;

  MOLVOLT_HOST_DEVICE Reading operator+(const Reading& other) const {
    return {potential + other.potential, field + other.field};
  }
};

// A ProbeJob asks for the readings at some points, by the direct sum. Its pointers are in the memory of the device that
// does it.
struct ProbeJob {
  const PointCharge* charges;
  Index charge_count;
  const Vec3f* points;  // in the charges' frame
  Index point_count;
  PairPotential potential;
  Reading* readings;
};

}  // namespace molvolt
