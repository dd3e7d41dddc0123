#include "app/state/settings.hpp"

#include <cmath>

namespace molvolt {

double default_level(const PotentialSettings& potential, const Structure& structure) {
  const double kt = kBoltzmann * potential.temperature;
  if (potential.model == Model::debye) return kt;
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
  settings.look.slice_range =
      static_cast<float>(level * (settings.potential.model == Model::vacuum ? 2 : kContoursPerSide));
}

SumTask plan_sum(const Settings& settings, const Structure& structure, const GridBudget& budget) {
  const Grid grid = plan_grid(settings.grid, bounding_box(structure.positions), budget);
  return {grid.seen_from(centroid(structure.positions)), resolve(settings.potential), settings.kernel};
}

std::optional<IsoLevels> wanted_levels(const Settings& settings) {
  return settings.look.isosurface ? std::optional(settings.levels) : std::nullopt;
}

}  // namespace molvolt
