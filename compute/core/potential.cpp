#include "compute/core/potential.hpp"

#include <fmt/format.h>

#include <cmath>
#include <numbers>

namespace molvolt {

PairPotential resolve(const PotentialSettings& settings) {
  PairPotential potential{.model = settings.model, .prefactor = kCoulomb / settings.epsilon()};
  if (settings.model == Model::debye) {
    const double bjerrum_length = potential.prefactor / (kBoltzmann * settings.temperature);
    potential.kappa = std::sqrt(8 * std::numbers::pi * bjerrum_length * kIonsPerMolar * settings.salt_molar);
  }
  return potential;
}

std::string describe(const PotentialSettings& settings) {
  return fmt::format("{} (dielectric {:g}{}{})", info(settings.model).name, settings.epsilon(),
                     settings.model == Model::distance ? "r" : "",
                     settings.model == Model::debye ? fmt::format(", salt {:.3g} mol/L", settings.salt_molar) : "");
}

}  // namespace molvolt
