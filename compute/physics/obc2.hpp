#pragma once

#include <algorithm>
#include <cmath>
#include <numbers>

#include "compute/core/dynamics.hpp"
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

// A BornMedium holds the constants that a system's generalised Born pairs share. κ is that of the salt.
template <class T>
struct BornMedium {
  T kappa = 0;
  T far2 = INFINITY;  // the r² from which far_born_integral is within 3e-7

  static BornMedium of(const System& system) {
    constexpr double kForIonsSize = 0.73;  // as in Amber and OpenMM
    if (system.settings.solvent != Solvent::obc2) return {};
    double far = 0;
    const double widest = std::ranges::max(system.topology.born_radii);
    for (int i = 0; i < system.topology.atom_count(); ++i) {
      const double scaled = std::abs(scaled_radius(system.topology.born_radii[i], system.topology.born_screens[i]));
      far = std::max({far, 3.6 * scaled, scaled + widest});
    }
    return {static_cast<T>(kForIonsSize *
                           inverse_debye_length(kWaterDielectric, system.settings.gb_salt_molar, kRoomTemperature)),
            static_cast<T>(far * far)};
  }
};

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
MOLVOLT_HOST_DEVICE BornSelf<Real> born_self(Real coulomb, Real radius, Real born, Real kappa) {
  constexpr Real kTension = Real(4 * std::numbers::pi * 0.0054);
  constexpr Real kProbeRadius = Real(1.4);
  const Real in_water = (kappa > 0 ? exp_of(-kappa * born) : 1) * Real(0.5 / kWaterDielectric) * coulomb;
  const Real polar = (in_water - Real(0.5) * coulomb) / born;
  const Real ratio2 = (radius / born) * (radius / born);
  const Real surface = kTension * (radius + kProbeRadius) * (radius + kProbeRadius) * ratio2 * ratio2 * ratio2;
  return {polar + surface, -(polar + kappa * in_water + 6 * surface) / born};
}

}  // namespace molvolt
