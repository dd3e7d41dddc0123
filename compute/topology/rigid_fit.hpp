#pragma once

#include <span>

#include "compute/core/transform.hpp"

namespace molvolt {

// The rigid motion that takes `from` nearest to `to`, by least squares. Fewer than three points are only shifted.
Transform fit(std::span<const Vec3d> from, std::span<const Vec3d> to);

double fitted_rmsd(std::span<const Vec3d> from, std::span<const Vec3d> to);  // 0 for no points

}  // namespace molvolt
