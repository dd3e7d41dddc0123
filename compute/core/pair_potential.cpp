#include "compute/core/pair_potential.hpp"

#include <cmath>
#include <numbers>

namespace molvolt {

double inverse_debye_length(double dielectric, double salt_molar, double temperature) {
  const double bjerrum_length = kCoulomb / dielectric / (kBoltzmann * temperature);
  return std::sqrt(8 * std::numbers::pi * bjerrum_length * kIonsPerMolar * salt_molar);
}

}  // namespace molvolt
