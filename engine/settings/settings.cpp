#include "engine/settings/settings.hpp"

#include <cmath>

namespace molvolt {

double default_level(const Settings& settings, const Structure& structure) {
  const PotentialSettings& potential = settings.potential;
  const double kt = kBoltzmann * potential.temperature;
  if (potential.model == Model::debye || settings.shows_file_map) return kt;
  // A lone charge is at 1 kT/e 11.8 Å away, past the grid's usual padding; at 2 kT/e, 8.4 Å away.
  if (potential.model == Model::distance) return 2 * kt;
  // With nothing to screen it, the net charge alone would push a surface at 1 kT/e far off the grid.
  constexpr double kForNeutralMolecule = 30;  // kT/e
  const Box box = bounding_box(structure.positions);
  const double reach = length(box.high - box.low) / 3 + 4;
  const double level =
      (kCoulomb * std::abs(net_charge(structure)) / reach / kt + kForNeutralMolecule) / potential.epsilon();
  const double digit = std::pow(10, std::floor(std::log10(level)));
  return std::round(level / digit) * digit * kt;
}

void set_level(Settings& settings, double level) {
  settings.levels = {static_cast<float>(-level), static_cast<float>(level)};
  settings.look.colour_range = static_cast<float>(
      level * (settings.potential.model == Model::vacuum && !settings.shows_file_map ? 2 : kContoursPerSide));
  settings.patch_level = settings.look.colour_range / 2;
}

Index minimisation_steps(const Settings& settings, const Structure& structure) {
  constexpr Index kAfterPreparation = 300;
  return settings.minimise_first.value_or(structure.report || structure.is_solvated ? kAfterPreparation : 0);
}

bool plays_frames(const Settings& settings, const Structure& structure) {
  return structure.frame_count > 1 && (structure.is_trajectory || dynamics_obstacle(structure, settings.dynamics));
}

}  // namespace molvolt
