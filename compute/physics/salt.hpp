#pragma once

#include <cmath>
#include <span>

#include "compute/core/host_device.hpp"
#include "compute/core/pb_settings.hpp"

namespace molvolt {

// ½ Σ c z², in mol/L.
inline double ionic_strength(std::span<const SaltIon> ions) {
  double strength = 0;
  for (const SaltIon& ion : ions) strength += ion.molar * ion.charge * ion.charge / 2;
  return strength;
}

// A Salt says how mobile ions, each with Boltzmann's distribution, answer a potential u in kT/e. Their charge density
// is -2 I response(u), where I is the ionic strength. For a 1:1 salt the response is sinh u, and for any salt it tends
// to u as u gets small, which is the linear equation.
struct Salt {
  int count = 0;
  float charges[kMostSaltIons]{}, shares[kMostSaltIons]{};  // z, and c / Σ c z²

  Salt() = default;
  explicit Salt(std::span<const SaltIon> ions) {
    for (const SaltIon& ion : ions) {
      if (ion.molar == 0) continue;
      charges[count] = static_cast<float>(ion.charge);
      shares[count++] = static_cast<float>(ion.molar / (2 * ionic_strength(ions)));
    }
  }

  template <class Real>
  MOLVOLT_HOST_DEVICE Real response(Real u) const {
    Real sum = 0;
    for (int n = 0; n < count; ++n) sum -= shares[n] * charges[n] * std::expm1(-charges[n] * u);
    return sum;
  }

  MOLVOLT_HOST_DEVICE float slope(float u) const {
    float sum = 0;
    for (int n = 0; n < count; ++n) sum += shares[n] * charges[n] * charges[n] * std::exp(-charges[n] * u);
    return sum;
  }

  // What the nonlinear equation adds to the free energy ½ Σ q φ, in kT for each of the 2 I ions in a volume: the
  // electrostatic stress less the osmotic pressure (Sharp and Honig, 1990).
  MOLVOLT_HOST_DEVICE double excess_energy(double u) const {
    double sum = u * response(u) / 2;
    for (int n = 0; n < count; ++n) sum -= shares[n] * (std::expm1(-charges[n] * u) + charges[n] * u);
    return sum;
  }

  // A damped Newton step from one potential towards another. Away from zero the response grows exponentially, so its
  // tangent overshoots. The step then ends where the most highly charged counter-ion has the density that the tangent
  // predicts. Steps towards zero are taken whole.
  MOLVOLT_HOST_DEVICE float damped_step(float from, float to) const {
    const float sign = to < 0 ? -1.0F : 1.0F;
    const float start = max_of(sign * from, 0.0F);
    if (sign * to <= start) return to;
    float valence = 1;
    for (int n = 0; n < count; ++n) valence = max_of(valence, -sign * charges[n]);
    return sign * (start + std::log1p(valence * (sign * to - start)) / valence);
  }
};

}  // namespace molvolt
