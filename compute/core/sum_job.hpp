#pragma once

#include "compute/core/grid.hpp"
#include "compute/core/pair_potential.hpp"
#include "compute/core/vec3.hpp"

namespace molvolt {

// A PointCharge is an atom as kernels and shaders see it. Its position is measured from the molecule's centroid, so
// that single precision is as good wherever the file puts the molecule.
struct alignas(16) PointCharge {
  float x, y, z, charge;
  MOLVOLT_HOST_DEVICE Vec3f position() const { return {x, y, z}; }
};

MOLVOLT_HOST_DEVICE PointCharge point_charge(const Vec3d& position, double charge) {
  const Vec3f at = position.as<float>();
  return {at.x, at.y, at.z, static_cast<float>(charge)};
}

// A WorkSpan records when a block ran on a multiprocessor, or a thread on the CPU was busy.
struct WorkSpan {
  unsigned long long start, end;  // ns, from an arbitrary origin
  int worker;                     // the multiprocessor or the thread
};

// A SumJob is one launch of a kernel of the direct sum. Its pointers are in the memory of the kernel's device.
struct SumJob {
  const PointCharge* charges;
  Index charge_count;
  Grid grid;  // in the charges' frame
  PairPotential potential;
  float* values;              // kcal/(mol e)
  bool accumulate = false;    // add to the values instead of replacing them
  WorkSpan* spans = nullptr;  // zeroed, for the first `span_count` blocks or threads to fill in
  Index span_count = 0;

  SumJob planes(Index first, Index count) const {
    SumJob part = *this;
    part.grid = grid.planes(first, count);
    part.values += grid.offset(first, 0, 0);
    return part;
  }

  MOLVOLT_HOST_DEVICE void store(Index at, float value) const { values[at] = accumulate ? values[at] + value : value; }
};

// LaunchSettings are the parameters that a kernel is tuned by. A kernel reads the fields that it lists as tunable; the
// others are 0.
struct LaunchSettings {
  int block_size = 0;
  int tile_atoms = 0;
  int points_per_thread = 0;
  bool operator==(const LaunchSettings&) const = default;
};

}  // namespace molvolt
