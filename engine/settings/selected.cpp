#include "engine/settings/selected.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "compute/analysis/counterparts.hpp"
#include "compute/analysis/variants.hpp"
#include "compute/core/limits.hpp"
#include "compute/core/text.hpp"
#include "compute/prepare/mutation.hpp"
#include "compute/topology/selection.hpp"
#include "engine/settings/defaults.hpp"
#include "engine/settings/dependence.hpp"
#include "engine/settings/layer_plans.hpp"

namespace molvolt {
namespace {

// What an empty selection stands for.
Mask solute_of(const Structure& structure) {
  std::vector<bool> flags;
  flags.reserve(structure.atoms.size());
  for (const Atom& atom : structure.atoms) flags.push_back(!atom.is_solvent);
  const Index solvent = std::ranges::count(flags, false);
  return solvent == 0 || solvent == structure.charged() ? nullptr : mask_of(std::move(flags));
}

// An implicit solvent stands for a box's water and salt, so those have no charges in it.
Mask within_solute(const Mask& charged, const Mask& solute) {
  if (!charged || !solute) return charged ? charged : solute;
  std::vector<bool> flags = *charged;
  for (std::size_t i = 0; i < flags.size(); ++i) flags[i] = flags[i] && (*solute)[i];
  return flags == *charged ? charged : mask_of(std::move(flags));
}

Mask alignment_of(const Structure& structure, const std::string& text) {
  if (in_capitals(text) == "NONE" || structure.atoms.empty()) return nullptr;
  if (Mask chosen = select_some(structure, text)) return chosen;
  return mask_of(guide_atoms(structure));
}

bool is_anchored(const Settings& settings) {
  return settings.field.grid.origin || settings.field.statistic != Statistic::none ||
         settings.comparison.with == Compared::map;
}

Counterpart neutralised(const Structure& molecule, const ComparisonSettings& comparison, const Mask& charged) {
  const double net = net_charge(with_charges_of(molecule, charged));
  const auto [species, count] = choose_ions(comparison, net);
  if (count <= 0 || count > kMaxIons)
    throw UsageError(
        fmt::format("the net charge is {} e, which {} ions cannot neutralise; say how many to place, up to {}",
                    describe_charge(net), species.name, kMaxIons));
  Counterpart other = with_ions(molecule, prepared_ion(species.residue), count);
  other.ion_spacing = comparison.ion_spacing;
  other.title = fmt::format("with {} {}", count, species.name);
  return other;
}

// The entry that the settings name, if it is of the kind that they compare with.
const Entry* named_entry(const ComparisonSettings& comparison, const Document& document) {
  if (!comparison.entry) return nullptr;
  if (*comparison.entry >= std::ssize(document.entries))
    throw UsageError(fmt::format("there is no entry {} to compare with", *comparison.entry));
  const Entry& entry = document.entries[*comparison.entry];
  const bool suits = comparison.with == Compared::map
                         ? entry.map != nullptr
                         : comparison.with == Compared::structure && !entry.molecule->atoms.empty();
  return suits ? &entry : nullptr;
}

// Nothing while the user has yet to say what.
std::optional<Counterpart> counterpart_of(const Settings& settings, const Document& document,
                                          const Selected& selected) {
  const ComparisonSettings& comparison = settings.comparison;
  const Structure& molecule = *document.molecule();
  if (comparison.with != Compared::none) require_field(document.first());
  const Entry* named = named_entry(comparison, document);
  Counterpart other = same_atoms(document.molecule());
  switch (comparison.with) {
    case Compared::none: return std::nullopt;
    case Compared::structure: {
      const Entry* entry = named != nullptr ? named : document.compared_structure();
      if (entry == nullptr) return std::nullopt;
      require_field(*entry);
      const std::vector<bool> flags = select_atoms(molecule, selected.aligned ? settings.selections.aligned : "");
      return superposed(molecule, selected.aligned ? &flags : nullptr, *entry->molecule);
    }
    case Compared::mutation: {
      const std::vector<Mutation> mutations = parse_mutations(molecule, comparison.mutations);
      return mutations.empty() ? std::nullopt
                               : std::optional(mutant_of(molecule, mutations, document.input().preparation.ph));
    }
    case Compared::charges_off:
      if (!select_some(molecule, comparison.off)) return std::nullopt;
      other.title = "no charge on " + comparison.off;
      return other;
    case Compared::model:
      other.potential = settings.field.potential;
      other.potential->model = comparison.model;
      other.potential->dielectric.reset();
      other.potential = with_files_membrane(*other.potential, molecule);
      other.title = fmt::format("the {} model", info(comparison.model).name);
      return other;
    case Compared::map:
      other.map = named != nullptr ? named->map : document.map();
      if (!other.map) return std::nullopt;
      other.title = std::filesystem::path(other.map->source).filename().string();
      return other;
    case Compared::ions: return neutralised(molecule, comparison, selected.charged);
  }
  return std::nullopt;
}

// An atom that follows one of the molecule's is selected if that is; an ion always is.
Mask carried_over(const Counterpart& other, const Mask& mask, const std::string& text) {
  if (!mask) return nullptr;
  std::vector<bool> flags = select_atoms(*other.structure, text);
  for (std::size_t i = 0; i < flags.size(); ++i) {
    if (other.sources[i] >= 0 || other.ions > 0) flags[i] = other.sources[i] < 0 || (*mask)[other.sources[i]];
  }
  if (const Mask solute = text.empty() && !other.same_residues ? solute_of(*other.structure) : nullptr) flags = *solute;
  if (std::ranges::count(flags, true) == 0) throw SelectionError(text, 0, "this selects no atom of " + other.title);
  return mask_of(std::move(flags));
}

std::shared_ptr<const Counterpart> select_other(const Settings& settings, const Document& document,
                                                const Selected& selected) {
  std::optional<Counterpart> other = counterpart_of(settings, document, selected);
  if (!other) return nullptr;
  other->drawn = carried_over(*other, selected.drawn, settings.selections.drawn);
  other->charged = carried_over(*other, selected.charged, settings.selections.charged);
  if (const Entry* entry = named_entry(settings.comparison, document); entry != nullptr && !other->map) {
    if (Mask own = select_some(*other->structure, entry->selections.drawn)) other->drawn = own;
    if (Mask own = select_some(*other->structure, entry->selections.charged)) other->charged = own;
  }
  if (settings.comparison.with == Compared::charges_off) {
    std::vector<bool> flags = select_atoms(*document.molecule(), settings.comparison.off);
    for (Index i = 0; i < std::ssize(flags); ++i) flags[i] = !flags[i] && holds(selected.charged, i);
    other->charged = mask_of(std::move(flags));
  }
  if (settings.has_boundary()) other->charged = within_solute(other->charged, solute_of(*other->structure));
  return std::make_shared<const Counterpart>(std::move(*other));
}

// Atoms that are only drawn, and a box's water and salt, are of neither side.
void select_sides(Selected& selected, const Structure& structure, const Selections& texts) {
  const auto side = [&](const std::string& text, const Mask& taken) {
    const Mask chosen = select_some(structure, text);
    std::vector<bool> flags(structure.atoms.size());
    for (Index i = 0; i < structure.charged(); ++i)
      flags[i] = holds(chosen, i) && !structure.atoms[i].is_solvent && !(taken && (*taken)[i]);
    if (std::ranges::count(flags, true) > 0) return mask_of(std::move(flags));
    if (!taken) throw SelectionError(text, 0, "these atoms have been given no charges, or are the box's solvent");
    throw SelectionError(text.empty() ? texts.part : text, 0, "this leaves no atoms with charges for the part to bind");
  };
  selected.part = side(texts.part, nullptr);
  selected.partner = side(texts.partner, selected.part);
}

std::vector<std::string> selections_in(const PictureSettings& picture) {
  std::vector texts{picture.look.focus, picture.look.hydrogen_bonds};
  for (const Layer& layer : picture.look.layers) texts.push_back(layer.selection);
  for (const Label& label : picture.labels) texts.push_back(label.selection);
  for (const Distance& distance : picture.distances) texts.insert(texts.end(), {distance.from, distance.to});
  for (const StoredView& view : picture.stored_views) texts.push_back(view.focus);
  return texts;
}

Box box_for_grid(const Structure& structure, const Selected& selected) {
  std::vector<Vec3d> positions;
  for (Index i = 0; i < std::ssize(structure.positions); ++i)
    if (holds(selected.boxed, i)) positions.push_back(structure.positions[i]);
  if (selected.other && !selected.other->same_residues && !selected.boxed)
    std::ranges::copy(selected.other->structure->positions, std::back_inserter(positions));
  return bounding_box(positions);
}

}  // namespace

Structure as_shown(const Structure& structure, const Settings& settings, const Pose& pose) {
  Structure shown = structure;
  keep_only_frame(shown, pose.frame);
  return pose.atoms ? posed(shown, *pose.atoms, centre_of(is_anchored(settings) ? structure : shown), pose.cell)
                    : shown;
}

Structure with_charges_of(Structure structure, const Mask& charged) {
  for (Index i = 0; i < std::ssize(structure.atoms); ++i)
    if (!holds(charged, i)) structure.atoms[i].charge = 0;
  return structure;
}

Selected select_all(const Settings& settings, const Document& document, const Settings* old, const Selected& before,
                    Index entry) {
  const Structure& structure = *document.molecule();
  const Selections& texts = settings.selections;
  if (old != nullptr && (old->field.summed != settings.field.summed || old->has_boundary() != settings.has_boundary() ||
                         old->picture.shows_solvent != settings.picture.shows_solvent))
    old = nullptr;
  const std::string aligned = alignment_text(settings, structure);
  const auto select = [&](std::string Selections::* text, const Mask& kept, bool of_solute) {
    if (old != nullptr && old->selections.*text == texts.*text) return kept;
    const Mask chosen = select_some(structure, texts.*text);
    return chosen || !of_solute ? chosen : solute_of(structure);
  };
  Selected selected{.drawn = select(&Selections::drawn, before.drawn, !settings.picture.shows_solvent),
                    .charged = select(&Selections::charged, before.charged, settings.field.summed == Summed::solute),
                    .boxed = select(&Selections::boxed, before.boxed, settings.field.summed != Summed::all),
                    .aligned = old != nullptr && alignment_text(*old, structure) == aligned
                                   ? before.aligned
                                   : alignment_of(structure, aligned)};
  selected.over = select(&Selections::over, before.over, false);
  if (old != nullptr && old->selections.part == texts.part && old->selections.partner == texts.partner) {
    selected.part = before.part;
    selected.partner = before.partner;
  } else if (!texts.part.empty()) {
    select_sides(selected, structure, texts);
  }
  if (settings.has_boundary()) selected.charged = within_solute(selected.charged, solute_of(structure));
  if (settings.field.summed == Summed::box && (!structure.cell || settings.comparison.with != Compared::none))
    throw UsageError(structure.cell ? "the whole box's map cannot be part of a comparison"
                                    : "there is no periodic box to sum");
  if (selected.charged && selected.charged != before.charged &&
      !has_field(with_charges_of(structure, selected.charged)))
    throw SelectionError(texts.charged, 0, "none of these atoms has a charge");
  const bool same_other =
      old != nullptr && old->selections == texts && old->comparison == settings.comparison &&
      selected.aligned == before.aligned &&
      (settings.comparison.with != Compared::model || old->field.potential == settings.field.potential);
  selected.other = same_other ? before.other : select_other(settings, document, selected);

  const bool same_surfaces =
      old != nullptr && surfaces_depend_on(*old) == surfaces_depend_on(settings) && selected.drawn == before.drawn;
  selected.enclosure = same_surfaces ? before.enclosure : enclosure_of(settings, structure, selected.drawn, entry);
  if (const Counterpart* other = selected.other.get())
    selected.other_enclosure = same_surfaces && same_other
                                   ? before.other_enclosure
                                   : enclosure_of(settings, *other->structure, other->drawn, entry);
  if (old == nullptr || old->picture != settings.picture) {
    const Structure no_atoms;
    for (const std::string& text : selections_in(settings.picture)) select_atoms(no_atoms, text);  // for its grammar
  }
  return selected;
}

void require_picture_selections(const PictureSettings& picture, const Document& document, const Selected& selected) {
  std::vector<const Structure*> structures;
  structures.reserve(document.entries.size() + 1);
  for (const Entry& entry : document.entries) structures.push_back(entry.molecule.get());
  if (selected.other) structures.push_back(selected.other->structure.get());
  for (const std::string& text : selections_in(picture)) {
    const auto has_some = [&](const Structure* structure) { return !atoms_in(select_atoms(*structure, text)).empty(); };
    if (!text.empty() && std::ranges::none_of(structures, has_some))
      throw SelectionError(text, 0, "this selects no atom");
  }
  for (const Layer& layer : picture.look.layers)
    if (layer.molecule > std::ssize(document.entries))
      throw UsageError(fmt::format("a layer is for molecule {}, and there is no such one", layer.molecule));
}

Grid grid_for(const Settings& settings, const Document& document, const Selected& selected, const GridBudget& budget) {
  const std::shared_ptr<const Map> map = settings.field.shows_file_map ? document.map()
                                         : selected.other              ? selected.other->map
                                                                       : nullptr;
  if (!map) return plan_grid(settings.field.grid, box_for_grid(*document.molecule(), selected), budget);
  if (!fits(map->grid.shape.as<double>(), budget))
    throw InputError(map->source, "the map is too large for " + budget.reason);
  return map->grid;
}

FieldTask plan_field(const Settings& settings, const Document& document, const Selected& selected,
                     const GridBudget& budget) {
  const bool from_file = settings.field.shows_file_map;
  if (!from_file) require_field(document.first());
  const FieldSettings field = what_field_depends_on(settings);
  const Look& look = settings.picture.look;
  return {.grid = grid_for(settings, document, selected, budget).seen_from(centre_of(*document.molecule())),
          .potential = with_files_membrane(field.potential, *document.molecule()),
          .method = field.method,
          .file_map = from_file ? document.map() : nullptr,
          .whole_box = settings.field.summed == Summed::box && !from_file,
          .probe_radius = settings.has_boundary() ? settings.measure.surface.probe_radius : kWaterProbeRadius,
          .sliced = look.slice && can_slice_medium(settings) ? look.sliced : Sliced::potential};
}

AnalysisRequest plan_map(const Settings& settings, const Selected& selected) {
  return {
      .drawn = selected.drawn,
      .charged = selected.charged,
      .over = selected.over,
      .statistic = settings.field.statistic,
      .aligned = settings.field.summed == Summed::box ? nullptr : selected.aligned,  // a turned box has other images
      .anchored = is_anchored(settings),
      .other = selected.other,
      .view = settings.picture.view};
}

int line_count_for(const Settings& settings) {
  return settings.field.statistic == Statistic::deviation ? 0 : settings.picture.line_count;
}

void want_binding(AnalysisRequest& analysis, const Settings& settings, const Selected& selected) {
  if (!settings.field.potential.has_boundary() || settings.field.shows_file_map) return;
  analysis.part = selected.part;
  analysis.partner = selected.partner;
  analysis.focuses = selected.boxed && !settings.selections.boxed.empty();
}

AnalysisRequest plan_picture(const Settings& settings, const Selected& selected) {
  const Look& look = settings.picture.look;
  AnalysisRequest analysis = plan_map(settings, selected);
  if (look.isosurface) analysis.levels = settings.picture.levels;
  if (look.has_surface()) analysis.surface = settings.measure.surface;
  analysis.enclosure = selected.enclosure;
  analysis.other_enclosure = selected.other_enclosure;
  if (shows_complementarity(settings)) want_binding(analysis, settings, selected);
  analysis.complementarity = analysis.part != nullptr;
  if (look.lines) analysis.lines = line_count_for(settings);
  analysis.histogram = look.isosurface && settings.picture.shows_histogram;
  analysis.probes = settings.measure.probes;
  analysis.probes_feel_own_residue = settings.measure.probes_feel_own_residue;
  analysis.probes_exclude_bonds = settings.measure.probes_exclude_bonds;
  return analysis;
}

}  // namespace molvolt
