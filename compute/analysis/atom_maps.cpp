#include "compute/analysis/atom_maps.hpp"

#include <algorithm>
#include <cmath>

namespace molvolt {
namespace {

// Visits the points within `reach` of a place along each axis, with each one's offset from that place.
template <class Visit>
void for_points_near(const Grid& grid, const Vec3d& place, const Vec3d& reach, Visit visit) {
  Vec3<Index> first, end;
  for (int axis = 0; axis < 3; ++axis) {
    const auto step_after = [&](double coordinate) {
      return static_cast<Index>(std::clamp(std::ceil((coordinate - grid.origin[axis]) / grid.spacing[axis]), 0.0,
                                           static_cast<double>(grid.shape[axis])));
    };
    first[axis] = step_after(place[axis] - reach[axis]);
    end[axis] = step_after(place[axis] + reach[axis]);
  }
  for (Index i = first.x; i < end.x; ++i)
    for (Index j = first.y; j < end.y; ++j)
      for (Index k = first.z; k < end.z; ++k) visit(grid.offset(i, j, k), grid.point(i, j, k) - place);
}

}  // namespace

std::vector<float> charge_density(const Structure& structure, const Grid& grid) {
  std::vector<float> values(grid.points());
  for (std::size_t i = 0; i < structure.atoms.size(); ++i) {
    for_points_near(grid, structure.positions[i], grid.spacing, [&](Index point, const Vec3d& offset) {
      double density = structure.atoms[i].charge;
      for (int axis = 0; axis < 3; ++axis)
        density *= (1 - std::abs(offset[axis]) / grid.spacing[axis]) / grid.spacing[axis];
      values[point] += static_cast<float>(density);
    });
  }
  return values;
}

std::vector<float> outside_spheres(const Structure& structure, const Grid& grid, double more) {
  std::vector<float> values(grid.points(), 1);
  for (std::size_t i = 0; i < structure.atoms.size(); ++i) {
    if (structure.atoms[i].radius == 0) continue;
    const double radius = structure.atoms[i].radius + more;
    for_points_near(grid, structure.positions[i], {radius, radius, radius}, [&](Index point, const Vec3d& offset) {
      if (length(offset) < radius) values[point] = 0;
    });
  }
  return values;
}

}  // namespace molvolt
