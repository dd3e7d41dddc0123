#pragma once

#include <cmath>
#include <optional>
#include <string>

#include "compute/core/box.hpp"
#include "compute/core/vec3.hpp"

namespace molvolt {

// A Grid is a regular array of points in space. Its values are stored with z fastest and x slowest, as in a DX file, so
// a run of x planes is one piece of memory.
struct Grid {
  Vec3<Index> shape;
  Vec3d origin;  // the first point
  Vec3d spacing;

  MOLVOLT_HOST_DEVICE Index plane_points() const { return shape.y * shape.z; }
  MOLVOLT_HOST_DEVICE Index points() const { return shape.x * plane_points(); }
  MOLVOLT_HOST_DEVICE Index offset(Index i, Index j, Index k) const { return (i * shape.y + j) * shape.z + k; }
  MOLVOLT_HOST_DEVICE Vec3d point(Index i, Index j, Index k) const {
    return {origin.x + static_cast<double>(i) * spacing.x, origin.y + static_cast<double>(j) * spacing.y,
            origin.z + static_cast<double>(k) * spacing.z};
  }
  MOLVOLT_HOST_DEVICE Vec3d point(Index at) const {
    return point(at / plane_points(), at / shape.z % shape.y, at % shape.z);
  }
  MOLVOLT_HOST_DEVICE Vec3d last_point() const { return point(shape.x - 1, shape.y - 1, shape.z - 1); }

  Grid planes(Index first, Index count) const { return {{count, shape.y, shape.z}, point(first, 0, 0), spacing}; }
  Grid seen_from(const Vec3d& centre) const { return {shape, origin - centre, spacing}; }
  bool operator==(const Grid&) const = default;
};

// GridSettings describe the grid that the user asks for.
struct GridSettings {
  double spacing = 0.5;
  double padding = 10;
  std::optional<Vec3<Index>> shape;  // in place of the padding
  std::optional<Vec3d> origin;       // with a shape; else the grid is centred on the molecule
  bool snaps = false;                // with no origin, the points lie on multiples of the spacing
  bool operator==(const GridSettings&) const = default;
};

// A GridBudget describes the largest grid that a job can hold.
struct GridBudget {
  double max_points;
  double max_edge;             // points along one axis
  std::string reason;          // what sets the limit, as "the 12 GB of free memory"
  double max_face = INFINITY;  // points in one plane
};

inline GridBudget any_grid() { return {0x1p62, 0x1p31, "what can be counted"}; }  // for one that is never filled

bool fits(const Vec3d& counts, const GridBudget& budget);

// Throws OutOfMemory if the grid is over the budget, with a spacing that is not.
Grid plan_grid(const GridSettings& settings, const Box& molecule, const GridBudget& budget);

GridSettings with_spacing(GridSettings settings, double spacing);  // over the same box
double next_round_number(double value);                            // the next larger with two significant digits

// The same box with points about `factor` times as far apart.
Grid coarsened(const Grid& grid, double factor);

// About `points` points from the middle of the grid, in whole rows along z.
Grid middle_part(const Grid& grid, Index points);

}  // namespace molvolt
