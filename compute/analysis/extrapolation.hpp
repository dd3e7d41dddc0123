#pragma once

#include <array>
#include <span>

namespace molvolt {

// The spacings that an energy is extrapolated from, as shares of the widest. No two are in a simple ratio, so the
// molecule lies differently on each grid.
inline constexpr std::array kExtrapolationSpacings{1.0, 0.871, 0.758, 0.660, 0.574, 0.5};

struct Extrapolated {
  double value, uncertainty;
};

// The limit of values that were found at those spacings. It is a weighted sum of them, so limits of parts add up.
double limit_of(std::span<const double> values);
Extrapolated extrapolate(std::span<const double> values);

}  // namespace molvolt
