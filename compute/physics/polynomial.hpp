#pragma once

#include <algorithm>
#include <cmath>
#include <numbers>
#include <span>
#include <vector>

namespace molvolt {

// The polynomial in t, from -1 to 1, that meets the function at Chebyshev's points. The constant comes first.
template <class Function>
void fit_polynomial(std::span<double> coefficients, Function function) {
  const auto terms = static_cast<int>(coefficients.size());
  std::vector<double> before(terms + 1);
  std::vector<double> chebyshev(terms + 1);
  before[1] = chebyshev[0] = 1;  // T(-1) is t
  std::ranges::fill(coefficients, 0);
  for (int degree = 0; degree < terms; ++degree) {
    double weight = 0;
    for (int node = 0; node < terms; ++node) {
      const double angle = std::numbers::pi * (node + 0.5) / terms;
      weight += function(std::cos(angle)) * std::cos(degree * angle) * (degree == 0 ? 1 : 2) / terms;
    }
    for (int n = 0; n < terms; ++n) coefficients[n] += weight * chebyshev[n];
    for (int n = 0; n <= terms; ++n) before[n] = (n > 0 ? 2 * chebyshev[n - 1] : 0) - before[n];
    std::swap(before, chebyshev);
  }
}

}  // namespace molvolt
