#pragma once

#include <cmath>
#include <numbers>

#include "compute/core/topology.hpp"
#include "compute/physics/ewald.hpp"

// Terms with a fixed list of atoms, whose positions are `x`. They are few and stiff, so every device computes them in
// double precision: rounding a position to a float would already cost 5e-5 of a typical force.
namespace molvolt {

template <class Term>
struct TermForces {
  double energy;
  Vec3d on[Term::kAtoms];
};

MOLVOLT_HOST_DEVICE TermForces<Bond> evaluate(const Bond& bond, const Vec3d* x) {
  const Vec3d d = x[0] - x[1];
  const double r = length(d);
  const double stretch = r - bond.length;
  const Vec3d force = d * (-2 * bond.stiffness * stretch / r);
  return {bond.stiffness * stretch * stretch, {force, -force}};
}

MOLVOLT_HOST_DEVICE TermForces<Pair14> evaluate(const Pair14& pair, const Vec3d* x) {
  const Vec3d d = x[0] - x[1];
  const auto [energy, slope] =
      nonbonded_pair(pair.coulomb, pair.lennard_jones.a, pair.lennard_jones.b, inv_sqrt(dot(d, d)));
  return {energy, {d * -slope, d * slope}};
}

// An ExcludedPair is a term that takes back what Ewald's lattice gives a pair of atoms that is excluded.
struct ExcludedPair {
  static constexpr int kAtoms = 2;
  int atom[kAtoms];
  double coulomb, alpha;
};

MOLVOLT_HOST_DEVICE TermForces<ExcludedPair> evaluate(const ExcludedPair& pair, const Vec3d* x) {
  const Vec3d d = x[0] - x[1];
  const auto [energy, slope] = smooth_coulomb(pair.alpha, dot(d, d));
  return {-pair.coulomb * energy, {d * (pair.coulomb * slope), d * (-pair.coulomb * slope)}};
}

// Keeps forces finite where three atoms lie on a line and the plane they span is undefined.
constexpr double kTinyNormal = 1e-12;

MOLVOLT_HOST_DEVICE TermForces<Angle> evaluate(const Angle& angle, const Vec3d* x) {
  const Vec3d a = x[0] - x[1];
  const Vec3d b = x[2] - x[1];
  const Vec3d normal = cross(a, b);
  const double sine = length(normal);
  const double bend = std::atan2(sine, dot(a, b)) - angle.radians;
  const double torque = 2 * angle.stiffness * bend / larger(sine, kTinyNormal);
  const Vec3d first = cross(normal, a) * (torque / dot(a, a));
  const Vec3d last = cross(b, normal) * (torque / dot(b, b));
  return {angle.stiffness * bend * bend, {first, -(first + last), last}};
}

// Returns the dihedral angle φ in the `energy` field, and minus its gradient as the forces. The gradient is that of
// Blondel and Karplus, J. Comput. Chem. 17:1132 (1996), in their symbols.
MOLVOLT_HOST_DEVICE TermForces<Torsion> dihedral(const Vec3d* x) {
  const Vec3d f = x[0] - x[1];
  const Vec3d g = x[1] - x[2];
  const Vec3d h = x[3] - x[2];
  const Vec3d a = cross(f, g);
  const Vec3d b = cross(h, g);
  const double g_length = length(g);
  const Vec3d first = a * (g_length / larger(dot(a, a), kTinyNormal));
  const Vec3d last = b * (-g_length / larger(dot(b, b), kTinyNormal));
  const Vec3d shift = (first * dot(f, g) + last * dot(h, g)) * (1 / dot(g, g));
  return {std::atan2(dot(cross(b, a), g), g_length * dot(a, b)), {first, -(first + shift), shift - last, last}};
}

MOLVOLT_HOST_DEVICE TermForces<Torsion> evaluate(const Torsion& torsion, const Vec3d* x) {
  const TermForces<Torsion> phi = dihedral(x);
  const double argument = torsion.periodicity * phi.energy - torsion.phase;
  const double by_phi = -torsion.height * torsion.periodicity * std::sin(argument);
  return {torsion.height * (1 + std::cos(argument)),
          {phi.on[0] * by_phi, phi.on[1] * by_phi, phi.on[2] * by_phi, phi.on[3] * by_phi}};
}

// A CmapNode is a point of a CMAP grid, with its derivatives per step of the grid.
struct CmapNode {
  double value, by_phi, by_psi, by_both;
};

// A SplinedCmap is a CMAP term that points to its grid's nodes, ready for interpolation.
struct SplinedCmap {
  static constexpr int kAtoms = Cmap::kAtoms;
  int atom[kAtoms];
  int size;
  const CmapNode* nodes;
};

// Bicubic interpolation: MacKerell, Feig and Brooks, J. Comput. Chem. 25:1400 (2004).
MOLVOLT_HOST_DEVICE TermForces<SplinedCmap> evaluate(const SplinedCmap& cmap, const Vec3d* x) {
  struct Cubic {
    double value, slope;
  };
  // Hermite's cubic, from the values and slopes at its two ends.
  const auto cubic = [](double t, double from, double leaving, double to, double arriving) {
    const double c2 = 3 * (to - from) - 2 * leaving - arriving;
    const double c3 = 2 * (from - to) + leaving + arriving;
    return Cubic{from + t * (leaving + t * (c2 + t * c3)), leaving + t * (2 * c2 + 3 * t * c3)};
  };
  const double steps_per_radian = cmap.size / (2 * std::numbers::pi);
  const TermForces<Torsion> phi = dihedral(x);
  const TermForces<Torsion> psi = dihedral(x + 1);
  const double u = larger((phi.energy + std::numbers::pi) * steps_per_radian, 0.0);  // NaN becomes 0
  const double v = larger((psi.energy + std::numbers::pi) * steps_per_radian, 0.0);
  const auto i = static_cast<int>(u);
  const auto j = static_cast<int>(v);
  Cubic values[2];
  Cubic slopes[2];
  MOLVOLT_UNROLL
  for (int n = 0; n < 2; ++n) {
    const CmapNode& low = cmap.nodes[(i + n) % cmap.size * cmap.size + j % cmap.size];
    const CmapNode& high = cmap.nodes[(i + n) % cmap.size * cmap.size + (j + 1) % cmap.size];
    values[n] = cubic(v - j, low.value, low.by_psi, high.value, high.by_psi);
    slopes[n] = cubic(v - j, low.by_phi, low.by_both, high.by_phi, high.by_both);
  }
  const Cubic energy = cubic(u - i, values[0].value, slopes[0].value, values[1].value, slopes[1].value);
  const double by_psi = cubic(u - i, values[0].slope, slopes[0].slope, values[1].slope, slopes[1].slope).value;
  TermForces<SplinedCmap> result{energy.value, {}};
  MOLVOLT_UNROLL
  for (int a = 0; a < Torsion::kAtoms; ++a) {
    result.on[a] += phi.on[a] * (energy.slope * steps_per_radian);
    result.on[a + 1] += psi.on[a] * (by_psi * steps_per_radian);
  }
  return result;
}

}  // namespace molvolt
