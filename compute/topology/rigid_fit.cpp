#include "compute/topology/rigid_fit.hpp"

#include <algorithm>
#include <cmath>
#include <gemmi/eig3.hpp>
#include <gemmi/qcp.hpp>
#include <vector>

#include "compute/core/structure.hpp"

namespace molvolt {

Transform fit(std::span<const Vec3d> from, std::span<const Vec3d> to) {
  Transform motion;
  if (from.size() >= 3) {
    const auto converted = [](std::span<const Vec3d> points) {
      std::vector<gemmi::Position> positions;
      positions.reserve(points.size());
      for (const Vec3d& p : points) positions.emplace_back(p.x, p.y, p.z);
      return positions;
    };
    const gemmi::Mat33 turn =
        gemmi::superpose_positions(converted(to).data(), converted(from).data(), from.size(), nullptr).transform.mat;
    if (std::isfinite(turn.determinant()))
      for (int row = 0; row < 3; ++row) motion.rotation[row] = {turn[row][0], turn[row][1], turn[row][2]};
  }
  motion.shift = centroid(to) - motion(centroid(from));
  return motion;
}

std::array<Vec3d, 3> principal_axes(std::span<const Vec3d> points) {
  const Vec3d centre = centroid(points);
  gemmi::SMat33<double> moments{};
  for (const Vec3d& point : points) {
    const auto [x, y, z] = point - centre;
    moments = moments + gemmi::SMat33<double>{x * x, y * y, z * z, x * y, x * z, y * z};
  }
  double variances[3];
  const gemmi::Mat33 columns = gemmi::eigen_decomposition(moments, variances);
  std::array order{0, 1, 2};
  std::ranges::stable_sort(order, {}, [&](int n) { return -variances[n]; });
  const auto axis = [&](int n) { return Vec3d{columns[0][order[n]], columns[1][order[n]], columns[2][order[n]]}; };
  return {axis(0), axis(1), cross(axis(0), axis(1))};
}

double fitted_rmsd(std::span<const Vec3d> from, std::span<const Vec3d> to) {
  if (from.empty()) return 0;
  const Transform motion = fit(from, to);
  double sum = 0;
  for (std::size_t n = 0; n < from.size(); ++n) sum += dot(motion(from[n]) - to[n], motion(from[n]) - to[n]);
  return std::sqrt(sum / static_cast<double>(from.size()));
}

}  // namespace molvolt
