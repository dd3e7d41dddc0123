#pragma once

#include <array>

namespace molvolt {

// A TitrationCurve says how likely a site is to have its proton at each pH. It is known on a grid of pH values, and
// follows Henderson and Hasselbalch's equation beyond that.
struct TitrationCurve {
  static constexpr double kFirstPh = -1, kStep = 0.25;
  static constexpr int kPoints = 65;
  static constexpr double ph_of(int point) { return kFirstPh + kStep * point; }

  std::array<double, kPoints> odds{};  // the decimal logarithm of those of having the proton

  double protonation(double ph) const;  // from 0 to 1
  // Where it is half protonated. Of several such places, the one nearest to where the whole curve is centred.
  double pka() const;
};

}  // namespace molvolt
