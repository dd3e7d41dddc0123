#include "compute/field/level_plan.hpp"

#include <algorithm>
#include <cmath>

namespace molvolt {
namespace {

// LevelCosts are what the parts of a multilevel sum cost, in evaluations of the same device's direct sum in vacuum, as
// measured on an H100 and with AVX-512.
struct LevelCosts {
  double fixed, atom, point, lattice_point, near_pair;
  std::array<double, kPairLaws.size()> direct;  // one evaluation of the direct sum, for each pair law
};
constexpr LevelCosts kCpuCosts{4e7, 4500, 40, 800, 6, {1, 0.8, 3}};
constexpr LevelCosts kGpuCosts{1.3e9, 12000, 50, 1300, 5, {1, 0.7, 2.3}};

double volume_of(const Vec3d& extent) { return extent.x * extent.y * extent.z; }

// The counts stay in floating point, since this spacing may give a lattice far too large to allocate.
LevelPlan plan_at(double spacing, const ChargeBounds& charges, const Grid& grid, const Grade& grade) {
  constexpr double kTile = 6;  // points along a tile's side, less one; the CPU's are smaller and the GPU's larger
  const Box atoms = box_of(charges);
  const Box points = box_of(grid);
  const double cutoff = grade.reach * spacing;
  Vec3d sources;
  Vec3d widest;
  Vec3d reached;  // by an atom, on average
  for (int axis = 0; axis < 3; ++axis) {
    const double extent = atoms.high[axis] - atoms.low[axis];
    const double length = points.high[axis] - points.low[axis];
    sources[axis] = extent / spacing + kLevelOrder;
    widest[axis] = std::max(sources[axis], length / spacing + kLevelOrder);
    const double overlap =
        std::min(atoms.high[axis], points.high[axis] + cutoff) - std::max(atoms.low[axis], points.low[axis] - cutoff);
    reached[axis] = std::clamp((overlap + spacing) / (extent + spacing), 0.0, 1.0) *
                    std::min(2 * cutoff / grid.spacing[axis] + kTile, static_cast<double>(grid.shape[axis]));
  }
  constexpr double kSphereInCube = 0.6;  // with the tiles' corners
  const double most_sources = std::clamp(64 * static_cast<double>(charges.count), 0x1p21, 0x1p27);
  const bool fits = volume_of(sources) <= most_sources && widest.y * widest.z <= 0x1p21;
  return {spacing, fits ? volume_of(widest) : INFINITY,
          kSphereInCube * volume_of(reached) * static_cast<double>(charges.count)};
}

}  // namespace

LatticeBox lattice_around(const Box& box, double spacing) {
  LatticeBox lattice;
  for (int axis = 0; axis < 3; ++axis) {
    lattice.low[axis] = SplineWeights::first_for(box.low[axis], spacing);
    lattice.shape[axis] = SplineWeights::first_for(box.high[axis], spacing) + kLevelOrder - lattice.low[axis];
  }
  return lattice;
}

LatticeBox coarser(const LatticeBox& box) {
  LatticeBox next;
  for (int axis = 0; axis < 3; ++axis) {
    next.low[axis] = (box.low[axis] - kLevelOrder / 2 + 1) >> 1;
    next.shape[axis] = ((box.low[axis] + box.shape[axis] - 1 + kLevelOrder / 2) >> 1) + 1 - next.low[axis];
  }
  return next;
}

LevelPlan plan_levels(const ChargeBounds& charges, const Grid& grid, const Grade& grade) {
  constexpr double kPairsPerLatticePoint = 300;
  const auto cost = [](const LevelPlan& plan) { return kPairsPerLatticePoint * plan.lattice_points + plan.near_pairs; };
  const double least = std::max({grid.spacing.x, grid.spacing.y, grid.spacing.z, 0.7});
  LevelPlan best{0, INFINITY, 0};
  constexpr int kPerDoubling = 4, kDoublings = 24;
  for (int n = 0; n < kPerDoubling * kDoublings; ++n) {
    const LevelPlan plan = plan_at(least * std::exp2(static_cast<double>(n) / kPerDoubling), charges, grid, grade);
    if (cost(plan) < cost(best)) best = plan;
  }
  return best;
}

bool beats_direct_sum(const ChargeBounds& charges, const Grid& grid, PairLaw law, const Grade& grade, Backend backend) {
  if (charges.count == 0) return false;
  const LevelCosts& costs = backend == Backend::cpu ? kCpuCosts : kGpuCosts;
  const LevelPlan plan = plan_levels(charges, grid, grade);
  const auto atoms = static_cast<double>(charges.count);
  const auto points = static_cast<double>(grid.points());
  return costs.fixed + costs.atom * atoms + costs.point * points + costs.lattice_point * plan.lattice_points +
             costs.near_pair * plan.near_pairs <
         costs.direct[static_cast<int>(law)] * atoms * points;
}

}  // namespace molvolt
