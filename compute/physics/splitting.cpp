#include "compute/physics/splitting.hpp"

#include <cmath>
#include <numbers>

#include "compute/physics/polynomial.hpp"

namespace molvolt {
namespace {

constexpr int kPerLevel = 3;  // Gaussians on each level; the series is then good to 1e-8
// The top level has this many Gaussians. The widest of them is nearly flat across the top level, so one more can stand
// for all the rest.
constexpr int kOnTopLevel = 23;
constexpr int kUntilNothing = 150;  // Gaussians, after which the weights have fallen by 2^50

constexpr int kInverseReach = 100;

// Undoes the smoothing by two splines, that of the charges and that of the points: the inverse, under convolution, of
// the B-spline of twice the order at whole numbers.
const std::array<double, kInverseReach + 1>& inverse_filter() {
  static const auto filter = [] {
    constexpr int kWaves = 256;
    std::array<double, std::size_t{2} * kLevelOrder> spline{};
    b_spline<2 * kLevelOrder>(0.0, spline.data());
    std::array<double, kInverseReach + 1> taps{};
    for (int wave = 0; wave < kWaves; ++wave) {
      const double angle = std::numbers::pi * (wave + 0.5) / kWaves;
      double damping = 0;
      for (int n = 0; n < 2 * kLevelOrder; ++n) damping += spline[n] * std::cos((n - (kLevelOrder - 1)) * angle);
      for (int n = 0; n <= kInverseReach; ++n) taps[n] += std::cos(n * angle) / damping / kWaves;
    }
    return taps;
  }();
  return filter;
}

std::vector<double> taps_of_gaussian(double sharpness, double least) {
  std::array<double, kTopLevelSpan + kInverseReach> gaussian{};
  for (int n = 0; n < std::ssize(gaussian); ++n) gaussian[n] = std::exp(-std::pow(sharpness * n, 2));
  const auto& inverse = inverse_filter();
  std::vector<double> taps(kTopLevelSpan);
  for (int n = 0; n < kTopLevelSpan; ++n)
    for (int m = -kInverseReach; m <= kInverseReach; ++m) taps[n] += inverse[std::abs(m)] * gaussian[std::abs(n - m)];
  while (std::abs(taps.back()) < least) taps.pop_back();
  return taps;
}

}  // namespace

Splitting::Splitting(const PairPotential& potential, const Grade& grade, double spacing)
    : potential_(potential), grade_(grade), spacing_(spacing) {
  for (int n = 0; n <= kOnTopLevel; ++n) {
    // The last is as wide as the rest of the series is on average.
    const int gaussian = n < kOnTopLevel ? n : n + 2;
    taps_.push_back(taps_of_gaussian(sharpness_of(gaussian) * spacing, grade.error / 5));
  }
  fit_near_series();
}

double Splitting::sharpness_of(int gaussian) const {
  return grade_.sharpness / spacing_ * std::exp2(-static_cast<double>(gaussian) / kPerLevel);
}

double Splitting::weight_of(int gaussian) const {
  const double u = sharpness_of(gaussian);
  const double density = potential_.law == PairLaw::distance
                             ? 2 * u
                             : 2 * std::numbers::inv_sqrtpi * std::exp(-std::pow(potential_.kappa / (2 * u), 2));
  return potential_.prefactor * density * u * std::numbers::ln2 / kPerLevel;
}

std::vector<Splitting::Filter> Splitting::filters(int level, bool is_top) const {
  const int first = kPerLevel * level;
  std::vector<Filter> filters(is_top ? kOnTopLevel + 1 : kPerLevel);
  for (int n = 0; n < std::ssize(filters); ++n) filters[n] = {weight_of(first + n), taps_[n]};
  for (int n = kOnTopLevel + 1; is_top && n < kUntilNothing; ++n) filters.back().weight += weight_of(first + n);
  // Salt leaves nothing of the wide ones, and subnormal numbers are slow.
  while (filters.size() > 1 && filters.back().weight < 1e-20) filters.pop_back();
  if (filters.back().weight < 1e-20) filters.back().weight = 0;
  return filters;
}

void Splitting::fit_near_series() {
  const double cutoff = grade_.reach * spacing_;
  const double kappa = potential_.kappa * cutoff;
  const double scale = potential_.prefactor / (potential_.law == PairLaw::distance ? cutoff * cutoff : cutoff);
  near_ = {potential_.law, grade_.terms, static_cast<float>(cutoff), static_cast<float>(kappa),
           static_cast<float>(scale)};

  std::array<std::pair<double, double>, kUntilNothing> gaussians;
  for (int n = 0; n < kUntilNothing; ++n) gaussians[n] = {weight_of(n) / scale, std::pow(sharpness_of(n) * cutoff, 2)};
  const auto on_lattices = [&](double r2) {
    double sum = 0;
    for (const auto& [weight, u2] : gaussians) sum += weight * std::exp(-u2 * r2);
    return sum;
  };
  double at_cutoff = 0;
  with_law(potential_.law, [&](auto law) { at_cutoff = pair_potential<law.value>(1.0, 1.0, kappa); });
  // What the narrow Gaussians still have at the cutoff is tapered away, so that the near part ends at zero.
  const double gap = at_cutoff - on_lattices(1);
  std::vector<double> in_t(grade_.terms - 1);
  fit_polynomial(in_t, [&](double t) {
    const double y = (t + 1) / 2;
    return (on_lattices(1 - y) + gap * std::pow(1 - y, 5) - at_cutoff) / y;
  });

  std::vector<double> in_y(grade_.terms);  // by Horner's rule, with t = 2y - 1
  for (int n = grade_.terms - 2; n >= 0; --n) {
    for (int k = grade_.terms - 1; k > 0; --k) in_y[k] = 2 * in_y[k - 1] - in_y[k];
    in_y[0] = in_t[n] - in_y[0];
  }
  near_.smooth[0] = static_cast<float>(at_cutoff);
  for (int n = 1; n < grade_.terms; ++n) near_.smooth[n] = static_cast<float>(in_y[n - 1]);
}

}  // namespace molvolt
