#pragma once

#include "engine/settings/settings.hpp"

namespace molvolt {

// The settings' members have the plain defaults. Those here depend on the molecule, or on another setting.

// In kcal/(mol e): 1 kT/e, or more where the model needs it to keep the surfaces inside the grid.
double default_level(const Settings& settings, const Structure& structure);

// The steps of minimisation before dynamics. Unless the user says, only what molvolt has built gets any.
Index minimisation_steps(const Settings& settings, const Structure& structure);

// Whether "play" means the frames, and not dynamics.
bool plays_frames(const Settings& settings, const Structure& structure);

// Puts the isosurfaces at ± `level` kcal/(mol e), and scales the colours and the patches' level to match.
void set_level(Settings& settings, double level);

// In a box, a picture or a molecule that molvolt has solvated leaves the water's charges out.
Summed usual_summed(const Entry& entry, bool is_drawn);

// In bar. Water that molvolt has added must find its density; any other box keeps its volume.
double usual_pressure(const InputSpec& input);
void hold_pressure(DynamicsSettings& dynamics, bool is_held);

// Also sets the time step that suits the hydrogens' mass.
void set_heavy_hydrogens(DynamicsSettings& dynamics, bool are_heavy);

// Another model also brings its own dielectric.
void set_model(PotentialSettings& potential, Model model);

// The model's settings, with the file's membrane unless the user has said otherwise.
PotentialSettings with_files_membrane(PotentialSettings potential, const Structure& structure);

// The selection to superpose on. Beside a membrane the default is none, since depth and tilt in it matter.
std::string alignment_text(const Settings& settings, const Structure& structure);

// Whether a surface's colours go without the charges of water that the rest of the field has.
bool colours_without_water(const Settings& settings, const Structure& structure);

bool shows_complementarity(const Settings& settings);

// Whether the slice can show the dielectric and the ions.
bool can_slice_medium(const Settings& settings);

// What the comparison comes to where it leaves the choice open: the ions that neutralise the molecule.
struct IonChoice {
  const IonSpecies& species;
  Index count;
};
IonChoice choose_ions(const ComparisonSettings& comparison, double net_charge);

// Asks for one ion if none of the chosen kind would bring the molecule nearer to neutral.
void want_at_least_one_ion(ComparisonSettings& comparison, double net_charge);

enum class Preset : std::uint8_t { field, surface, cartoon, complementarity };
void apply_preset(Settings& settings, Preset preset, const Structure& structure);

bool has_radii(const Structure& structure);  // a PSF file has none

// How the window starts on a user's own structure: in the pb model, on its surface with its ligands.
void start_exploring(Settings& settings, const Structure& structure);
bool can_explore(const Entry& entry);

}  // namespace molvolt
