#include "compute/topology/rigid_fit.hpp"

#include <cmath>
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

double fitted_rmsd(std::span<const Vec3d> from, std::span<const Vec3d> to) {
  if (from.empty()) return 0;
  const Transform motion = fit(from, to);
  double sum = 0;
  for (std::size_t n = 0; n < from.size(); ++n) sum += dot(motion(from[n]) - to[n], motion(from[n]) - to[n]);
  return std::sqrt(sum / static_cast<double>(from.size()));
}

}  // namespace molvolt
