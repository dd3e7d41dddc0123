#pragma once

#include <array>
#include <vector>

#include "compute/core/grid.hpp"
#include "compute/ops/pb_grid.hpp"

// Lays out the grids that the Poisson–Boltzmann equation is solved on. Along each axis the nodes have three zones:
//   fine     on the map's own planes, where the map and the molecule overlap;
//   coarse   over the rest of the molecule, if there is any. This is what other programs do by focusing;
//   far      ever wider apart, until the potential has died away or is that of a point charge.
// All zones are one grid and one equation, so nothing is interpolated from one solve into another.
namespace molvolt {

// A PbDomain is what a grid must cover, in the charges' frame.
struct PbDomain {
  Box molecule;  // with any membrane's slab
  double kappa;
  double ion_radius;
  bool is_for_energy = false;  // which hardly feels the far zone, so that may be coarser
};

// A PbPlan is one grid, and the block of the map that is read from it.
struct PbPlan {
  std::array<std::vector<float>, 3> nodes;
  double spacing, coarse_spacing;  // the finest, and the widest over the molecule
  Grid block;
  Vec3<Index> first_point;  // of the block, in the map

  PbLayout layout() const;
  Box covered() const;
  Node node_before(const Vec3d& point) const;  // kept one node from the first, and two from the last
  bool operator==(const PbPlan&) const = default;
};

// A map with points further apart than this is solved on a finer grid.
constexpr double kCoarsestPbSpacing = 2;

// One plan for the whole map if that has at most `most_nodes`, and else one for each of several blocks. Throws
// OutOfMemory if even small blocks do not fit.
std::vector<PbPlan> plan_pb(const Grid& map, const PbDomain& domain, Index most_nodes);

}  // namespace molvolt
