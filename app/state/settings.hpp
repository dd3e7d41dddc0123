#pragma once

#include "app/state/molecule.hpp"
#include "compute/engine/kernel_table.hpp"
#include "compute/engine/live.hpp"
#include "compute/model/dynamics.hpp"
#include "compute/model/grid.hpp"
#include "compute/model/mesh.hpp"
#include "compute/model/potential.hpp"
#include "render/look.hpp"

namespace molvolt {

// Where the frames of a trajectory stand.
struct Film {
  Index frame = 0;
  bool playing = false;
  double frames_per_second = 15;
  bool operator==(const Film&) const = default;
};

// All that the user has set, by flags or in the panels.
struct Settings {
  PotentialSettings potential;
  GridSettings grid;
  IsoLevels levels;
  Look look;
  KernelChoice kernel;
  DynamicsSettings dynamics;
  std::optional<Index> minimise_first;
  Transport transport;
  Film film;
  bool shows_file_map = false;  // in place of the sum
  bool operator==(const Settings&) const = default;
};

// In kcal/(mol e): 1 kT/e, or more where the model needs it to keep the surfaces inside the grid.
double default_level(const Settings& settings, const Structure& structure);

// The steps of minimisation before dynamics. Unless the user says, only what molvolt has prepared gets any.
Index minimisation_steps(const Settings& settings, const Structure& structure);

// Whether "play" means the frames, and not dynamics.
bool plays_frames(const Settings& settings, const Structure& structure);

// Puts the isosurfaces at ± `level` kcal/(mol e), and scales the slice's colours to match.
void set_level(Settings& settings, double level);

// The sum for these settings, on a grid that fits the budget, in the frame of the structure's centre.
// If the file's map is shown, only the grid matters.
SumTask plan_sum(const Settings& settings, const Document& document, const GridBudget& budget);

std::optional<IsoLevels> wanted_levels(const Settings& settings);

}  // namespace molvolt
