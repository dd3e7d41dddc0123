// Solutions of the Poisson–Boltzmann equation that share nothing with the solver. Potentials are in kT/e, and energies
// in kcal/mol, at 298.15 K.
#pragma once

#include <cmath>
#include <numbers>
#include <utility>
#include <vector>

#include "compute/core/vec3.hpp"

namespace molvolt::reference {

constexpr double kThermal = 0.0019872043 * 298.15, kBjerrum = 332.0637133 / kThermal, kWater = 78.5;

using Ions = std::vector<std::pair<int, double>>;  // each kind's charge and mol/L

// -∇²u, in 1/Å², where ions can go.
inline double density_term(const Ions& ions, double u) {
  double sum = 0;
  for (const auto& [z, molar] : ions) sum += z * molar * std::expm1(-z * u);
  return 4 * std::numbers::pi * kBjerrum / kWater * 6.02214076e-4 * sum;
}

inline double kappa_of(double molar) { return std::sqrt(-density_term({{1, molar}, {-1, molar}}, 1e-8) / 1e-8); }

// A unit charge on the z axis of a sphere, with a layer free of salt around that (Kirkwood, 1934).
struct KirkwoodSphere {
  double radius, height, molar;
  double inner = 2, layer = 2;

  double reaction(const Vec3d& point) const { return sum(point); }  // for a point inside
  double potential(const Vec3d& point) const {
    return sum(point) + (length(point) < radius ? kBjerrum / inner / length(point - Vec3d{0, 0, height}) : 0);
  }
  double solvation() const { return kThermal * reaction({0, 0, height + 1e-9}) / 2; }

 private:
  // Each order is A rⁿ inside, C (β rⁿ + 1 / rⁿ⁺¹) in the layer, and a Bessel function beyond. r is in radii.
  double sum(const Vec3d& point) const {
    const double r = length(point) / radius, b = 1 + layer / radius, x = kappa_of(molar) * radius;
    double total = 0;
    for (int n = 0; n < 40; ++n) {
      const auto bessel = [&](int order, double at) { return std::cyl_bessel_k(order + 0.5, x * at) / std::sqrt(at); };
      const double slope = molar > 0 ? n - x * b * bessel(n + 1, b) / bessel(n, b) : -(n + 1);
      const double beta = (slope + n + 1) / (n - slope) / std::pow(b, 2 * n + 1);
      const double own = kBjerrum / inner / radius * std::pow(height / radius, n);
      const double c = inner * (2 * n + 1) * own / (inner * n * (beta + 1) - kWater * (n * beta - n - 1));
      const auto in_layer = [&](double at) { return c * (beta * std::pow(at, n) + std::pow(at, -n - 1)); };
      const double radial = r < 1                 ? (in_layer(1) - own) * std::pow(r, n)
                            : r < b || molar == 0 ? in_layer(r)
                                                  : in_layer(b) * bessel(n, r) / bessel(n, b);
      total += radial * std::legendre(n, point.z / length(point));
    }
    return total;
  }
};

// A charge at the centre of a sphere, by the nonlinear radial equation. It is shot inwards from the far field with
// Runge and Kutta's method, and bisection finds the start that encloses the charge.
struct NonlinearSphere {
  double radius, charge;
  Ions ions;
  double inner = 2, layer = 2;

  double potential(double distance) const { return shoot(start_for(charge), distance).first; }  // in the salt

  // The work of charging it, by Simpson's rule.
  double solvation() const {
    constexpr int kParts = 8;
    const double edge = radius + layer;
    double in_salt = 0;
    for (int n = 1; n <= kParts; ++n)
      in_salt += (n == kParts ? 1 : n % 2 == 1 ? 4 : 2) * shoot(start_for(charge * n / kParts), edge).first;
    const double without_salt = (1 / radius - 1 / edge) / kWater - 1 / (radius * inner);
    return kThermal * charge * (in_salt / (3 * kParts) + kBjerrum * charge * without_salt / 2);
  }

 private:
  // u and du/dr at a distance, from this u far away.
  std::pair<double, double> shoot(double far_value, double distance) const {
    constexpr int kSteps = 1000;
    const double kappa = std::sqrt(-density_term(ions, 1e-8) / 1e-8), far = radius + layer + 10 / kappa;
    const double h = (distance - far) / kSteps;
    const auto rate = [&](const Vec3d& s) { return Vec3d{1, s.z, -2 * s.z / s.x - density_term(ions, s.y)}; };
    Vec3d state{far, far_value, -far_value * (kappa + 1 / far)};  // r, u and du/dr
    for (int step = 0; step < kSteps; ++step) {
      const Vec3d a = rate(state), b = rate(state + a * (h / 2)), c = rate(state + b * (h / 2));
      state += (a + b * 2.0 + c * 2.0 + rate(state + c * h)) * (h / 6);
    }
    return {state.y, state.z};
  }

  double start_for(double enclosed) const {
    const double edge = radius + layer, sign = enclosed < 0 ? -1 : 1;
    double low = 0, high = 1e-3;
    for (int n = 0; n < 40; ++n) {
      const double found = -shoot(sign * (low + high) / 2, edge).second * edge * edge * kWater / kBjerrum;
      (std::abs(found) < std::abs(enclosed) ? low : high) = (low + high) / 2;  // one that has overflowed is too high
    }
    return sign * low;
  }
};

// A unit charge in the middle of an endless slab between two salt solutions. Each wave number k along the slab is a
// problem in z alone. With no salt, the energy is Parsegian's (1969).
struct ChargeInSlab {
  double thickness, dielectric, molar;

  double solvation() const {
    return kThermal / 2 *
           integral([&](double k, double, double reflected) { return 2 * reflected * std::exp(-k * thickness); });
  }

  // In the water, straight above the charge.
  double potential(double z) const {
    return integral([&](double k, double decay, double reflected) {
      return (1 + reflected) * std::exp(-k * thickness / 2 - decay * (z - thickness / 2));
    });
  }

 private:
  template <class Term>
  double integral(Term term) const {
    constexpr int kParts = 20000;
    const double step = 40 / thickness / kParts;
    double sum = 0;
    for (int n = 0; n < kParts; ++n) {
      const double k = (n + 0.5) * step, decay = std::hypot(k, molar > 0 ? kappa_of(molar) : 0);
      const double reflected = (dielectric * k - kWater * decay) / (dielectric * k + kWater * decay);
      sum += term(k, decay, reflected) / (1 - reflected * std::exp(-k * thickness));
    }
    return kBjerrum / dielectric * sum * step;
  }
};

}  // namespace molvolt::reference
