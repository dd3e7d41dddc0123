#include "compute/analysis/extrapolation.hpp"

#include <cmath>

namespace molvolt {
namespace {

// The grid's error falls as a power of the spacing between these two: the first for a surface's crevices, and the
// second for its smooth parts.
constexpr double kLowestOrder = 1, kHighestOrder = 2;

// The least-squares line of the values against the spacing to a power, at 0, with its standard error.
Extrapolated intercept(std::span<const double> values, double order) {
  const auto count = static_cast<double>(values.size());
  const auto x = [&](std::size_t n) { return std::pow(kExtrapolationSpacings[n], order); };
  double mean_x = 0, mean_y = 0, xx = 0, xy = 0, misfit = 0;
  for (std::size_t n = 0; n < values.size(); ++n) {
    mean_x += x(n) / count;
    mean_y += values[n] / count;
  }
  for (std::size_t n = 0; n < values.size(); ++n) {
    xx += (x(n) - mean_x) * (x(n) - mean_x);
    xy += (x(n) - mean_x) * (values[n] - mean_y);
  }
  const double at_zero = mean_y - xy / xx * mean_x;
  for (std::size_t n = 0; n < values.size(); ++n) misfit += std::pow(values[n] - at_zero - xy / xx * x(n), 2);
  return {at_zero, std::sqrt(misfit / (count - 2) * (1 / count + mean_x * mean_x / xx))};
}

}  // namespace

double limit_of(std::span<const double> values) { return extrapolate(values).value; }

// The error bar covers both orders, and twice the scatter that comes of how the molecule lies on each grid.
Extrapolated extrapolate(std::span<const double> values) {
  const Extrapolated middle = intercept(values, (kLowestOrder + kHighestOrder) / 2);
  const double between = std::abs(intercept(values, kLowestOrder).value - intercept(values, kHighestOrder).value);
  return {middle.value, between / 2 + 2 * middle.uncertainty};
}

}  // namespace molvolt
