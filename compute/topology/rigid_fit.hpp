#pragma once

#include <span>

#include "compute/core/transform.hpp"

namespace molvolt {

// The rigid motion that takes `from` nearest to `to`, by least squares. Fewer than three points are only shifted.
Transform fit(std::span<const Vec3d> from, std::span<const Vec3d> to);

double fitted_rmsd(std::span<const Vec3d> from, std::span<const Vec3d> to);  // 0 for no points

// A right-handed frame of unit vectors. The points spread most along the first, and least along the last.
std::array<Vec3d, 3> principal_axes(std::span<const Vec3d> points);

}  // namespace molvolt
