// Smooth particle-mesh Ewald: Essmann, Perera, Berkowitz, Darden, Lee and Pedersen, J. Chem. Phys. 103:8577 (1995). The
// part for pairs is in pair_forces.inc.
#pragma once

#include <numbers>
#include <vector>

#include "compute/core/dynamics.hpp"
#include "compute/core/fft.hpp"
#include "compute/physics/b_spline.hpp"
#include "compute/physics/formulas.hpp"

namespace molvolt {

// erf(αr)/r: the part of 1/r that the lattice carries.
MOLVOLT_HOST_DEVICE PairEnergy<double> smooth_coulomb(double alpha, double r2) {
  const double inv_r = inv_sqrt(r2 + kSoftening * kSoftening);
  const double energy = std::erf(alpha / inv_r) * inv_r;
  return {energy, (2 * std::numbers::inv_sqrtpi * alpha * std::exp(-alpha * alpha * r2) - energy) * (inv_r * inv_r)};
}

// An Ewald holds what follows from a system's cutoff and tolerance: the splitting parameter α, the lattice's shape, the
// series for near pairs, and the terms of the energy that give no force.
class Ewald {
 public:
  explicit Ewald(const System& system);

  double cutoff, alpha;
  Vec3<int> shape;  // of the lattice

  template <class T, int terms = kSmoothTerms>
  SmoothSeries<T, terms> series() const {
    SmoothSeries<double, terms> exact{cutoff * cutoff, 2 / (cutoff * cutoff), {}, {}};
    fit(exact.scale, exact.energy, exact.slope);
    SmoothSeries<T, terms> result{static_cast<T>(exact.cutoff2), static_cast<T>(exact.scale), {}, {}};
    for (int n = 0; n < terms; ++n) {
      result.energy[n] = static_cast<T>(exact.energy[n]);
      result.slope[n] = static_cast<T>(exact.slope[n]);
    }
    return result;
  }

  // At the usual tolerance, or a wider one, so many terms are as good as a float is.
  static constexpr int kFewTerms = 11;
  bool needs_few_terms() const { return alpha * cutoff < 2.63; }

  // The terms with no force: each charge with itself, a background that cancels a net charge, and dispersion past the
  // cutoff.
  double energy_of(const Cell& cell) const { return self_ + times_volume_ / cell.volume(); }

 private:
  void fit(double scale, std::span<double> energy, std::span<double> slope) const;

  double self_ = 0, times_volume_ = 0;
};

// A lattice for the box, with at least so many points to the Å along each edge, and no prime factor over 7.
Vec3<int> lattice_shape(const Cell& cell, double points_per_length);

constexpr int kSplineOrder = 5;

// A Spline says how a charge is shared among the lattice points from `first` on, along one edge.
template <class T>
struct Spline {
  int first;
  T weight[kSplineOrder], slope[kSplineOrder];

  Spline() = default;
  MOLVOLT_HOST_DEVICE Spline(double fraction, int points) {
    const double place = (fraction - std::floor(fraction)) * points;
    first = static_cast<int>(place);
    const auto w = static_cast<T>(place - first);
    if (first >= points) first = 0;
    b_spline<kSplineOrder>(w, weight, slope, static_cast<T>(points));  // the slope is by the fraction
  }

  MOLVOLT_HOST_DEVICE int point(int k, int points) const { return first + k < points ? first + k : first + k - points; }
};

// A Stencil says how a charge is shared among the lattice points around it, with a spline along each edge.
template <class T>
struct Stencil {
  Spline<T> x, y, z;

  Stencil() = default;
  MOLVOLT_HOST_DEVICE Stencil(const Cell& reciprocal, const Vec3<int>& shape, const Vec3d& at)
      : x(dot(reciprocal.a, at), shape.x), y(dot(reciprocal.b, at), shape.y), z(dot(reciprocal.c, at), shape.z) {}
};

// 1 / |b(m)|² of the paper, for the waves along x, then y, then z.
std::vector<float> spline_moduli(const Vec3<int>& shape);

// The Influence function gives what each wave of the lattice's charge is multiplied by, to give that of its potential.
template <class T>
struct Influence {
  CellOf<T> reciprocal;
  Vec3<int> shape;
  const float* moduli;
  T alpha;
  PairPotential potential;

  MOLVOLT_HOST_DEVICE T operator()(Index wave) const {
    constexpr T kPi = std::numbers::pi_v<T>;
    const Vec3<int> size = spectrum_of(shape);
    const auto flat = static_cast<int>(wave);
    const Vec3<int> n{flat / size.z / size.y, flat / size.z % size.y, flat % size.z};
    const Vec3<int> m{2 * n.x > shape.x ? n.x - shape.x : n.x, 2 * n.y > shape.y ? n.y - shape.y : n.y, n.z};
    const Vec3<T> k = reciprocal.at(m.as<T>()) * (2 * kPi);
    const T k2 = dot(k, k);
    const T screened = k2 + static_cast<T>(potential.kappa * potential.kappa);
    if (screened == 0) return 0;  // so the mean potential is zero
    const T transform = potential.law == PairLaw::distance ? 2 * kPi * kPi / std::sqrt(k2) : 4 * kPi / screened;
    return static_cast<T>(potential.prefactor) * reciprocal.volume() * transform * std::exp(-k2 / (4 * alpha * alpha)) /
           (moduli[n.x] * moduli[shape.x + n.y] * moduli[shape.x + shape.y + n.z]);
  }
};

}  // namespace molvolt
