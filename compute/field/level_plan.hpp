#pragma once

#include "compute/device/kernel_table.hpp"
#include "compute/ops/level_ops.hpp"
#include "compute/physics/splitting.hpp"

// Chooses the finest lattice of a multilevel sum, and between that sum and the direct one. It counts operations and
// measures nothing, so every worker and every run comes to the same choice.
namespace molvolt {

// The lattice points that some place in the box is shared among.
LatticeBox lattice_around(const Box& box, double spacing);
LatticeBox coarser(const LatticeBox& box);

inline Box box_of(const Grid& grid) { return {grid.origin, grid.last_point()}; }
inline Box box_of(const ChargeBounds& bounds) { return {bounds.low.as<double>(), bounds.high.as<double>()}; }

// A LevelPlan is a spacing for the finest lattice, with estimates of the work that it brings.
struct LevelPlan {
  double spacing;  // of the finest lattice, in Å
  double lattice_points, near_pairs;
};

LevelPlan plan_levels(const ChargeBounds& charges, const Grid& grid, const Grade& grade);

bool beats_direct_sum(const ChargeBounds& charges, const Grid& grid, PairLaw law, const Grade& grade, Backend backend);

}  // namespace molvolt
