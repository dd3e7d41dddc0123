#pragma once

#include <cmath>

#include "compute/model/topology.hpp"
#include "compute/physics/formulas.hpp"

// Terms with a fixed list of atoms. They are few and stiff, so every device computes them in double
// precision: rounding a position to a float would already cost 5e-5 of a typical force.
namespace molvolt {

template <class Term>
struct TermForces {
  double energy;
  Vec3d on[Term::kAtoms];
};

MOLVOLT_HOST_DEVICE TermForces<Bond> evaluate(const Bond& bond, const Vec3d* x) {
  const Vec3d d = x[bond.atom[0]] - x[bond.atom[1]];
  const double r = length(d);
  const double stretch = r - bond.length;
  const Vec3d force = d * (-2 * bond.stiffness * stretch / r);
  return {bond.stiffness * stretch * stretch, {force, -force}};
}

MOLVOLT_HOST_DEVICE TermForces<Pair14> evaluate(const Pair14& pair, const Vec3d* x) {
  const Vec3d d = x[pair.atom[0]] - x[pair.atom[1]];
  const auto [energy, slope] =
      nonbonded_pair(pair.coulomb, pair.lennard_jones.a, pair.lennard_jones.b, inv_sqrt(dot(d, d)));
  return {energy, {d * -slope, d * slope}};
}

// Keeps forces finite where three atoms lie on a line and the plane they span is undefined.
constexpr double kTinyNormal = 1e-12;

MOLVOLT_HOST_DEVICE TermForces<Angle> evaluate(const Angle& angle, const Vec3d* x) {
  const Vec3d a = x[angle.atom[0]] - x[angle.atom[1]];
  const Vec3d b = x[angle.atom[2]] - x[angle.atom[1]];
  const Vec3d normal = cross(a, b);
  const double sine = length(normal);
  const double bend = std::atan2(sine, dot(a, b)) - angle.radians;
  const double torque = 2 * angle.stiffness * bend / larger(sine, kTinyNormal);
  const Vec3d first = cross(normal, a) * (torque / dot(a, a));
  const Vec3d last = cross(b, normal) * (torque / dot(b, b));
  return {angle.stiffness * bend * bend, {first, -(first + last), last}};
}

// The gradient is that of Blondel and Karplus, J. Comput. Chem. 17:1132 (1996), in their symbols.
MOLVOLT_HOST_DEVICE TermForces<Torsion> evaluate(const Torsion& torsion, const Vec3d* x) {
  const Vec3d f = x[torsion.atom[0]] - x[torsion.atom[1]];
  const Vec3d g = x[torsion.atom[1]] - x[torsion.atom[2]];
  const Vec3d h = x[torsion.atom[3]] - x[torsion.atom[2]];
  const Vec3d a = cross(f, g);
  const Vec3d b = cross(h, g);
  const double g_length = length(g);
  const double phi = std::atan2(dot(cross(b, a), g), g_length * dot(a, b));
  const double argument = torsion.periodicity * phi - torsion.phase;
  const double by_phi = -torsion.height * torsion.periodicity * std::sin(argument);
  const Vec3d first = a * (by_phi * g_length / larger(dot(a, a), kTinyNormal));
  const Vec3d last = b * (-by_phi * g_length / larger(dot(b, b), kTinyNormal));
  const Vec3d shift = (first * dot(f, g) + last * dot(h, g)) * (1 / dot(g, g));
  return {torsion.height * (1 + std::cos(argument)), {first, -(first + shift), shift - last, last}};
}

}  // namespace molvolt
