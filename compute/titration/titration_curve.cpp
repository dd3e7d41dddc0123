#include "compute/titration/titration_curve.hpp"

#include <algorithm>
#include <cmath>

namespace molvolt {

double TitrationCurve::protonation(double ph) const {
  const double inside = std::clamp(ph, kFirstPh, ph_of(kPoints - 1)), place = (inside - kFirstPh) / kStep;
  const int point = std::min(static_cast<int>(place), kPoints - 2);
  return 1 / (1 + std::pow(10, ph - inside - std::lerp(odds[point], odds[point + 1], place - point)));
}

double TitrationCurve::pka() const {
  if (odds.front() <= 0) return kFirstPh + odds.front();
  if (odds.back() > 0) return ph_of(kPoints - 1) + odds.back();
  double centre = kFirstPh, best = INFINITY;
  for (int n = 0; n + 1 < kPoints; ++n) centre += kStep * protonation(ph_of(n) + kStep / 2);
  for (int n = 0; n + 1 < kPoints; ++n) {
    if (odds[n] <= 0 || odds[n + 1] > 0) continue;
    const double half = ph_of(n) + kStep * odds[n] / (odds[n] - odds[n + 1]);
    if (std::abs(half - centre) < std::abs(best - centre)) best = half;
  }
  return best;
}

}  // namespace molvolt
