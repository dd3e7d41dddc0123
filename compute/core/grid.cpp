#include "compute/core/grid.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <stdexcept>

#include "compute/core/errors.hpp"
#include "compute/core/limits.hpp"

namespace molvolt {
namespace {

// Counts stay in floating point until they are known to fit an Index.
Vec3d counts_covering(const Vec3d& extent, double spacing) {
  Vec3d counts;
  for (int axis = 0; axis < 3; ++axis) counts[axis] = std::ceil(extent[axis] / spacing - 1e-9) + 1;
  return counts;
}

[[noreturn]] void refuse(const GridSettings& settings, const Vec3d& counts, const Vec3d& extent,
                         const GridBudget& budget) {
  double spacing = settings.spacing;
  while (spacing < kMaxCoordinate && !fits(counts_covering(extent, spacing), budget))
    spacing = next_round_number(spacing);
  const Vec3d fewer = counts_covering(extent, spacing);
  throw OutOfMemory(fmt::format("a grid of {:.0f} × {:.0f} × {:.0f} points is too large for {}; a spacing of {:g} Å "
                                "would fit ({:.0f} × {:.0f} × "
                                "{:.0f} points over the same box)",
                                counts.x, counts.y, counts.z, budget.reason, spacing, fewer.x, fewer.y, fewer.z),
                    spacing);
}

}  // namespace

double next_round_number(double value) {
  const double step = std::pow(10, std::floor(std::log10(value) + 1e-9) - 1);
  return (std::floor(value / step + 1e-6) + 1) * step;
}

GridSettings with_spacing(GridSettings settings, double spacing) {
  if (settings.shape)
    settings.shape =
        counts_covering((settings.shape->as<double>() - Vec3d{1, 1, 1}) * settings.spacing, spacing).as<Index>();
  settings.spacing = spacing;
  return settings;
}

bool fits(const Vec3d& counts, const GridBudget& budget) {
  return counts.x * counts.y * counts.z <= budget.max_points &&
         counts.y * std::max(counts.x, counts.z) <= budget.max_face &&
         std::max({counts.x, counts.y, counts.z}) <= budget.max_edge;
}

Grid plan_grid(const GridSettings& settings, const Box& molecule, const GridBudget& budget) {
  const Vec3d ones{1, 1, 1};
  const Vec3d extent = settings.shape ? (settings.shape->as<double>() - ones) * settings.spacing
                                      : molecule.high - molecule.low + ones * (2 * settings.padding);
  const Vec3d counts = settings.shape ? settings.shape->as<double>() : counts_covering(extent, settings.spacing);
  if (!fits(counts, budget)) refuse(settings, counts, extent, budget);

  Grid grid{.shape = counts.as<Index>(),
            .origin = settings.origin.value_or(molecule.centre() - (counts - ones) * (settings.spacing / 2)),
            .spacing = ones * settings.spacing};
  for (int axis = 0; axis < 3; ++axis) {
    if (settings.snaps && !settings.origin)
      grid.origin[axis] = std::round(grid.origin[axis] / settings.spacing) * settings.spacing;
    if (grid.origin[axis] < -kMaxCoordinate || grid.last_point()[axis] > kMaxCoordinate)
      throw std::runtime_error(fmt::format("the grid reaches past the limit of ±{:.0f} Å", kMaxCoordinate));
  }
  return grid;
}

Grid coarsened(const Grid& grid, double factor) {
  Grid coarse = grid;
  for (int axis = 0; axis < 3; ++axis) {
    const auto cells = static_cast<double>(grid.shape[axis] - 1);
    if (cells == 0) continue;
    const double fewer = std::ceil(cells / factor);
    coarse.shape[axis] = static_cast<Index>(fewer) + 1;
    coarse.spacing[axis] *= cells / fewer;
  }
  return coarse;
}

Grid middle_part(const Grid& grid, Index points) {
  const Index rows = ceil_div(points, grid.shape.z);
  const Index nx = std::clamp<Index>(rows / grid.shape.y, 1, grid.shape.x);
  const Index ny = std::clamp<Index>(rows, 1, grid.shape.y);
  return {{nx, ny, grid.shape.z}, grid.point((grid.shape.x - nx) / 2, (grid.shape.y - ny) / 2, 0), grid.spacing};
}

}  // namespace molvolt
