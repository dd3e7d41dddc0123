#include "engine/settings/defaults.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "compute/dynamics/forces.hpp"
#include "compute/topology/solvent.hpp"
#include "engine/settings/layer_plans.hpp"

namespace molvolt {
namespace {

constexpr double kOneAtmosphere = 1;  // bar, near enough

}  // namespace

double default_level(const Settings& settings, const Structure& structure) {
  const PotentialSettings& potential = settings.field.potential;
  const double kt = kBoltzmann * potential.temperature;
  if (settings.field.shows_file_map) return kt;
  if (const std::optional<double> level = info(potential.model).usual_level_kt) return *level * kt;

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
  settings.picture.levels = {static_cast<float>(-level), static_cast<float>(level)};
  settings.picture.look.colour_range = static_cast<float>(
      level *
      (!info(settings.field.potential.model).usual_level_kt && !settings.field.shows_file_map ? 2 : kContoursPerSide));
  settings.measure.patch_level = settings.picture.look.colour_range / 2;
}

Index minimisation_steps(const Settings& settings, const Structure& structure) {
  constexpr Index kAfterPreparation = 300;
  return settings.motion.minimise_first.value_or(structure.report || structure.is_solvated ? kAfterPreparation : 0);
}

bool plays_frames(const Settings& settings, const Structure& structure) {
  return structure.frame_count > 1 &&
         (structure.is_trajectory || dynamics_obstacle(structure, settings.motion.dynamics));
}

Summed usual_summed(const Entry& entry, bool is_drawn) {
  return entry.molecule->cell && (is_drawn || entry.input.has_added_water()) ? Summed::solute : Summed::all;
}

double usual_pressure(const InputSpec& input) { return input.has_added_water() ? kOneAtmosphere : 0; }

void hold_pressure(DynamicsSettings& dynamics, bool is_held) { dynamics.pressure_bar = is_held ? kOneAtmosphere : 0; }

void set_heavy_hydrogens(DynamicsSettings& dynamics, bool are_heavy) {
  dynamics.heavy_hydrogens = are_heavy;
  dynamics.timestep_fs = DynamicsSettings{}.timestep_fs * (are_heavy ? 2 : 1);
}

void set_model(PotentialSettings& potential, Model model) {
  if (std::exchange(potential.model, model) != model) potential.dielectric.reset();
}

PotentialSettings with_files_membrane(PotentialSettings potential, const Structure& structure) {
  std::optional<double>& thickness = potential.pb.membrane.thickness;
  if (potential.has_boundary() && !thickness && structure.membrane_thickness > 0)
    thickness = structure.membrane_thickness;
  return potential;
}

std::string alignment_text(const Settings& settings, const Structure& structure) {
  const bool has_membrane = settings.has_boundary() &&
                            settings.field.potential.pb.membrane.thickness.value_or(structure.membrane_thickness) > 0;
  return has_membrane && settings.selections.aligned.empty() ? "none" : settings.selections.aligned;
}

bool colours_without_water(const Settings& settings, const Structure& structure) {
  const FieldSettings& field = settings.field;
  return info(field.potential.model).law && !field.shows_file_map && field.summed == Summed::all &&
         field.statistic == Statistic::none && !structure.keeps_first_rules && has_water(structure);
}

bool shows_complementarity(const Settings& settings) {
  const Look& look = settings.picture.look;
  return look.has_surface() && look.complementarity && !settings.selections.part.empty() &&
         settings.field.potential.has_boundary() && !settings.field.shows_file_map;
}

bool can_slice_medium(const Settings& settings) {
  const FieldSettings& field = settings.field;
  return field.potential.has_boundary() && !field.shows_file_map && field.statistic == Statistic::none &&
         (settings.comparison.with == Compared::none || settings.picture.view != View::difference);
}

IonChoice choose_ions(const ComparisonSettings& comparison, double net_charge) {
  const IonSpecies& species = comparison.ion ? kIons[*comparison.ion] : net_charge > 0.5 ? kIons.back() : kIons.front();
  return {species, comparison.ion_count.value_or(std::llround(-net_charge) / species.charge)};
}

void want_at_least_one_ion(ComparisonSettings& comparison, double net_charge) {
  if (choose_ions(comparison, net_charge).count < 1) comparison.ion_count = 1;
}

void apply_preset(Settings& settings, Preset preset, const Structure& structure) {
  Look& look = settings.picture.look;
  look.layers.clear();
  look.atoms = look.isosurface = look.slice = preset == Preset::field;
  look.complementarity = preset == Preset::complementarity;
  look.surface = preset == Preset::surface || look.complementarity;
  look.lines = preset == Preset::cartoon;
  look.cartoon = look.lines || look.complementarity;
  take_ligands_out_of_surface(settings, structure);
}

bool has_radii(const Structure& structure) {
  return std::ranges::any_of(structure.atoms, [](const Atom& atom) { return atom.radius > 0; });
}

void start_exploring(Settings& settings, const Structure& structure) {
  settings.picture.arrangement = Arrangement::explore;
  set_model(settings.field.potential, Model::pb);
  if (RadiusSet& radii = settings.field.potential.pb.radii; radii == RadiusSet::file || radii == RadiusSet::mbondi2)
    radii = has_radii(structure) ? RadiusSet::file : RadiusSet::mbondi2;
  apply_preset(settings, Preset::surface, structure);
}

// The boundary needs a radius for each atom, which a file without them gets from its elements.
bool can_explore(const Entry& entry) {
  return !entry.input.files.empty() && !entry.map && std::ranges::none_of(entry.molecule->atoms, [](const Atom& atom) {
    return atom.element == 0 && atom.radius == 0 && !atom.is_solvent;
  });
}

}  // namespace molvolt
