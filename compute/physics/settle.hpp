#pragma once

#include <cmath>

#include "compute/core/topology.hpp"

namespace molvolt {

// Makes a water rigid again with no iteration: Miyamoto and Kollman, J. Comput. Chem. 13:952 (1992), in their symbols.
// `b0` and `c0` ran from the oxygen to the hydrogens before the step. Returns false if it has turned too far.
MOLVOLT_HOST_DEVICE bool settle(const Cluster::Triangle& shape, const Vec3d& b0, const Vec3d& c0, Vec3d* x) {
  const Vec3d a1 = (x[0] + x[0] - x[1] - x[2]) * shape.hydrogen_share;
  const Vec3d centre = x[0] - a1;
  const auto unit = [](const Vec3d& v) { return v * (1 / length(v)); };
  const Vec3d ez = unit(cross(b0, c0));
  const Vec3d ex = unit(cross(a1, ez));
  const Vec3d ey = cross(ez, ex);
  const auto local = [&](const Vec3d& v) { return Vec3d{dot(ex, v), dot(ey, v), dot(ez, v)}; };
  const Vec3d b = local(b0);
  const Vec3d c = local(c0);
  const Vec3d b1 = local(x[1] - centre);
  const Vec3d c1 = local(x[2] - centre);

  const double sin_phi = dot(ez, a1) / shape.ra;
  const double cos_phi = std::sqrt(1 - sin_phi * sin_phi);
  const double sin_psi = (b1.z - c1.z) / (2 * shape.rc * cos_phi);
  const double xb = -shape.rc * std::sqrt(1 - sin_psi * sin_psi);
  const double yb = -shape.rb * cos_phi - shape.rc * sin_psi * sin_phi;
  const double yc = -shape.rb * cos_phi + shape.rc * sin_psi * sin_phi;

  const double alpha = xb * (b.x - c.x) + b.y * yb + c.y * yc;
  const double beta = xb * (c.y - b.y) + b.x * yb + c.x * yc;
  const double gamma = b.x * b1.y - b1.x * b.y + c.x * c1.y - c1.x * c.y;
  const double size2 = alpha * alpha + beta * beta;
  const double sin_theta = (alpha * gamma - beta * std::sqrt(size2 - gamma * gamma)) / size2;
  const double cos_theta = std::sqrt(1 - sin_theta * sin_theta);
  const auto placed = [&](double u, double v, double w) {
    return centre + ex * (u * cos_theta - v * sin_theta) + ey * (u * sin_theta + v * cos_theta) + ez * w;
  };
  x[0] = placed(0, shape.ra * cos_phi, dot(ez, a1));
  x[1] = placed(xb, yb, b1.z);
  x[2] = placed(-xb, yc, c1.z);
  return cos_theta > 0;  // NaN fails too
}

}  // namespace molvolt
