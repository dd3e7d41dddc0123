#include "compute/physics/ewald.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <complex>
#include <stdexcept>

#include "compute/physics/polynomial.hpp"

namespace molvolt {
namespace {

constexpr double kPi = std::numbers::pi;

// The dispersion energy past the cutoff, times the volume. It is Allen and Tildesley's correction for a uniform fluid,
// averaged over all pairs i ≤ j.
double dispersion(const Topology& topology, double cutoff) {
  std::vector<double> counts(topology.type_count);
  for (const int type : topology.types) ++counts[type];
  double sum = 0;
  for (int s = 0; s < topology.type_count; ++s) {
    for (int t = s; t < topology.type_count; ++t) {
      const LennardJones& pair = topology.lennard_jones[s * topology.type_count + t];
      sum += (s == t ? counts[s] * (counts[s] + 1) / 2 : counts[s] * counts[t]) *
             (pair.a / (9 * std::pow(cutoff, 9)) - pair.b / (3 * std::pow(cutoff, 3)));
    }
  }
  const double atoms = topology.atom_count();
  return 4 * kPi * atoms / (atoms + 1) * sum;
}

bool has_small_factors(int number) {
  for (const int prime : {2, 3, 5, 7})
    while (number % prime == 0) number /= prime;
  return number == 1;
}

}  // namespace

Vec3<int> lattice_shape(const Cell& cell, double points_per_length) {
  constexpr double kMostPoints = 1 << 27;
  const Vec3d wanted = lengths_of(cell) * points_per_length + Vec3d{1, 1, 1};
  if (wanted.x * wanted.y * wanted.z > kMostPoints)
    throw std::runtime_error(
        fmt::format("the box would need a lattice of {:.0f} × {:.0f} × {:.0f} points, over the limit of {:.0f}",
                    wanted.x, wanted.y, wanted.z, kMostPoints));
  Vec3<int> shape;
  for (int axis = 0; axis < 3; ++axis) {
    shape[axis] = std::max(static_cast<int>(wanted[axis]), 8);
    while (shape[axis] % 2 != 0 || !has_small_factors(shape[axis])) ++shape[axis];
  }
  return shape;
}

// α and the lattice follow from the tolerance as in OpenMM's user guide.
Ewald::Ewald(const System& system)
    : cutoff(system.settings.cutoff),
      alpha(std::sqrt(-std::log(2 * system.settings.ewald_tolerance)) / cutoff),
      shape(lattice_shape(system.cell.value_or(Cell{}),
                          2 * alpha / (3 * std::pow(system.settings.ewald_tolerance, 0.2)))) {
  double net = 0;
  for (const double charge : system.topology.charges) {
    net += charge;
    self_ -= kCoulomb * alpha * std::numbers::inv_sqrtpi * charge * charge;
  }
  times_volume_ = dispersion(system.topology, cutoff) - kCoulomb * kPi * net * net / (2 * alpha * alpha);
}

void Ewald::fit(double scale, std::span<double> energy, std::span<double> slope) const {
  const auto smooth_at = [&](double t) { return smooth_coulomb(alpha, (t + 1) / scale); };
  fit_polynomial(energy, [&](double t) { return smooth_at(t).energy; });
  fit_polynomial(slope, [&](double t) { return smooth_at(t).slope; });
}

std::vector<float> spline_moduli(const Vec3<int>& shape) {
  const Spline<double> on_a_point(0, kSplineOrder);
  std::vector<float> moduli;
  for (const int points : {shape.x, shape.y, shape.z}) {
    for (int m = 0; m < points; ++m) {
      const int wave = 2 * m == points ? m - 1 : m;  // an odd order has a zero there
      std::complex<double> sum;
      for (int k = 0; k < kSplineOrder; ++k) sum += on_a_point.weight[k] * std::polar(1.0, 2 * kPi * wave * k / points);
      moduli.push_back(static_cast<float>(std::norm(sum)));
    }
  }
  return moduli;
}

}  // namespace molvolt
