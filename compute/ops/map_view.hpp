#pragma once

#include "compute/core/grid.hpp"

namespace molvolt {

// A MapView points to values on a grid, in any device's memory.
struct MapView {
  const float* values;
  Grid grid;

  template <class Real>
  struct Sample {
    Real value;  // NaN outside the grid
    Vec3<Real> gradient;
  };

  // Interpolates trilinearly.
  template <class Real>
  MOLVOLT_HOST_DEVICE Sample<Real> at(const Vec3<Real>& point) const {
    constexpr auto kRounding = static_cast<Real>(1e-4);  // of a cell
    const Vec3<Real> spacing = grid.spacing.as<Real>();
    Vec3<Index> cell;
    Vec3<Real> within;
    MOLVOLT_UNROLL
    for (int axis = 0; axis < 3; ++axis) {
      const Real place = (point[axis] - static_cast<Real>(grid.origin[axis])) / spacing[axis];
      const auto last = static_cast<Real>(grid.shape[axis] - 1);
      if (!(last > 0 && place >= -kRounding && place <= last + kRounding)) return {static_cast<Real>(NAN)};
      cell[axis] = place < last ? static_cast<Index>(place) : grid.shape[axis] - 2;
      within[axis] = place - static_cast<Real>(cell[axis]);
    }
    Sample<Real> sample{};
    MOLVOLT_UNROLL
    for (int corner = 0; corner < 8; ++corner) {
      const Vec3<int> side{corner >> 2, corner >> 1 & 1, corner & 1};
      const Real value = values[grid.offset(cell.x + side.x, cell.y + side.y, cell.z + side.z)];
      const Vec3<Real> weight{side.x == 1 ? within.x : 1 - within.x, side.y == 1 ? within.y : 1 - within.y,
                              side.z == 1 ? within.z : 1 - within.z};
      sample.value += value * weight.x * weight.y * weight.z;
      sample.gradient += {(side.x == 1 ? value : -value) * weight.y * weight.z / spacing.x,
                          (side.y == 1 ? value : -value) * weight.z * weight.x / spacing.y,
                          (side.z == 1 ? value : -value) * weight.x * weight.y / spacing.z};
    }
    return sample;
  }

  // Minus the gradient, by differences over one cell. Unlike a Sample's, it is continuous and of second order.
  MOLVOLT_HOST_DEVICE Vec3f field(const Vec3f& point) const {
    Vec3f result;
    MOLVOLT_UNROLL
    for (int axis = 0; axis < 3; ++axis) {
      Vec3f half;
      half[axis] = static_cast<float>(grid.spacing[axis]) / 2;
      result[axis] = (at(point - half).value - at(point + half).value) / (2 * half[axis]);
    }
    return result;
  }
};

}  // namespace molvolt
