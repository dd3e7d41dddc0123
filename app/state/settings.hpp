#pragma once

#include "compute/engine/kernel_table.hpp"
#include "compute/engine/live.hpp"
#include "compute/model/dynamics.hpp"
#include "compute/model/grid.hpp"
#include "compute/model/mesh.hpp"
#include "compute/model/potential.hpp"
#include "render/look.hpp"

namespace molvolt {

// All that the user has set, by flags or in the panels.
struct Settings {
  PotentialSettings potential;
  GridSettings grid;
  IsoLevels levels;
  Look look;
  KernelChoice kernel;
  DynamicsSettings dynamics;
  Index minimise_first = 0;
  Transport transport;
  bool operator==(const Settings&) const = default;
};

// In kcal/(mol e): 1 kT/e, or more where the model needs it to keep the surfaces inside the grid.
double default_level(const PotentialSettings& potential, const Structure& structure);

// Puts the isosurfaces at ± `level` kcal/(mol e), and scales the slice's colours to match.
void set_level(Settings& settings, double level);

// The sum for these settings, on a grid that fits the budget, in the frame of the centroid.
SumTask plan_sum(const Settings& settings, const Structure& structure, const GridBudget& budget);

std::optional<IsoLevels> wanted_levels(const Settings& settings);

}  // namespace molvolt
