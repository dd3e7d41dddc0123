#pragma once

#include <cmath>
#include <span>

#include "compute/core/pb_settings.hpp"

namespace molvolt {

// The ions' net charge in mol/L, or 0 if that is within rounding.
inline double excess_charge(std::span<const SaltIon> ions) {
  double net = 0, all = 0;
  for (const auto& [charge, molar] : ions) {
    net += charge * molar;
    all += std::abs(charge) * molar;
  }
  return std::abs(net) > 1e-4 * all ? net : 0;
}

}  // namespace molvolt
