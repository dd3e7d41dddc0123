#pragma once

#include <cmath>
#include <numbers>

#include "compute/physics/formulas.hpp"

// One atom's part of the OBC2 model: Onufriev, Bashford and Case, Proteins 55:383 (2004), model II.
// The parts for pairs are in pair_forces.inc.
namespace molvolt {

constexpr double kBornOffset = 0.09;  // Å

template <class Real>
MOLVOLT_HOST_DEVICE Real offset_radius(Real radius) {
  return radius - Real(kBornOffset);
}

// The size of an atom as a shield for others.
inline double scaled_radius(double radius, double screen) { return offset_radius(radius) * screen; }

template <class Real>
struct BornRadius {
  Real value;
  Real by_integral;  // dR/dI
};

template <class Real>
MOLVOLT_HOST_DEVICE BornRadius<Real> born_radius(Real integral, Real radius) {
  constexpr Real kBeta = Real(0.8);
  constexpr Real kGamma = Real(4.85);
  const Real offset = offset_radius(radius);
  const Real psi = integral * offset;
  const Real squash = std::tanh(psi * (1 + psi * (psi * kGamma - kBeta)));
  const Real value = 1 / (1 / offset - squash / radius);
  return {value, value * value * (1 - squash * squash) * (1 + psi * (3 * kGamma * psi - 2 * kBeta)) * offset / radius};
}

template <class Real>
struct BornSelf {
  Real energy;
  Real by_radius;  // dE/dR
};

// The atom's own solvation, and the surface term of Schaefer, Bartels and Karplus, J. Mol. Biol.
// 284:835 (1998). `coulomb` is k q².
template <class Real>
MOLVOLT_HOST_DEVICE BornSelf<Real> born_self(Real coulomb, Real radius, Real born) {
  constexpr Real kTension = Real(4 * std::numbers::pi * 0.0054);
  constexpr Real kProbeRadius = Real(1.4);
  const Real polar = Real(-0.5 * kBornScreening) * coulomb / born;
  const Real ratio2 = (radius / born) * (radius / born);
  const Real surface = kTension * (radius + kProbeRadius) * (radius + kProbeRadius) * ratio2 * ratio2 * ratio2;
  return {polar + surface, -(polar + 6 * surface) / born};
}

}  // namespace molvolt
