#include "engine/settings/selected.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "compute/analysis/counterparts.hpp"
#include "compute/core/limits.hpp"
#include "compute/core/text.hpp"
#include "compute/prepare/mutation.hpp"
#include "compute/topology/selection.hpp"

namespace molvolt {
namespace {

Mask mask_of(std::vector<bool> flags) { return std::make_shared<const std::vector<bool>>(std::move(flags)); }

// What an empty selection stands for.
Mask solute_of(const Structure& structure) {
  if (structure.solvent == 0 || structure.solute() == 0) return nullptr;
  std::vector<bool> flags(structure.atoms.size(), true);
  std::fill_n(flags.begin() + structure.solute(), structure.solvent, false);
  return mask_of(std::move(flags));
}

Mask alignment_of(const Structure& structure, const std::string& text) {
  if (in_capitals(text) == "NONE" || structure.atoms.empty()) return nullptr;
  if (Mask chosen = select_some(structure, text)) return chosen;
  return mask_of(guide_atoms(structure));
}

bool is_anchored(const Settings& settings) {
  return settings.grid.origin || settings.statistic != Statistic::none || settings.comparison.with == Compared::map;
}

// The other half of a broken disulfide gets its hydrogen.
std::vector<Mutation> with_freed_partners(const Structure& molecule, std::vector<Mutation> mutations) {
  const auto changes = [&](const Atom& atom) {
    return std::ranges::count(mutations, atom.residue, &Mutation::residue) > 0;
  };
  for (const auto& [i, j, order] : molecule.bonds) {
    const Atom& first = molecule.atoms[i];
    const Atom& second = molecule.atoms[j];
    if (first.name == "SG" && second.name == "SG" && changes(first) != changes(second))
      mutations.push_back({(changes(first) ? second : first).residue, "CYS"});
  }
  return mutations;
}

Counterpart mutant_of(const Structure& molecule, std::span<const Mutation> mutations) {
  const Mutant mutant = mutate(molecule, mutations);
  std::vector<Graft> grafts;
  std::vector<std::string> names;
  for (std::size_t n = 0; n < mutations.size(); ++n) {
    grafts.push_back({mutations[n].residue, mutant.residues[n]});
    names.push_back(describe(molecule.residues[mutations[n].residue]) + " to " + mutations[n].to);
  }
  Counterpart other = grafted(molecule, mutant.structure, grafts);
  other.title = fmt::format("{}", fmt::join(names, ", "));
  return other;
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

// Nothing while the user has yet to say what.
std::optional<Counterpart> counterpart_of(const Settings& settings, const Document& document,
                                          const Selected& selected) {
  const ComparisonSettings& comparison = settings.comparison;
  const Structure& molecule = *document.molecule;
  Counterpart other = same_atoms(document.molecule);
  switch (comparison.with) {
    case Compared::none: return std::nullopt;
    case Compared::structure: {
      if (!document.other) return std::nullopt;
      const std::vector<bool> flags = select_atoms(molecule, selected.aligned ? settings.selections.aligned : "");
      return superposed(molecule, selected.aligned ? &flags : nullptr, *document.other);
    }
    case Compared::mutation: {
      const std::vector<Mutation> mutations = parse_mutations(molecule, comparison.mutations);
      return mutations.empty() ? std::nullopt
                               : std::optional(mutant_of(molecule, with_freed_partners(molecule, mutations)));
    }
    case Compared::charges_off:
      if (!select_some(molecule, comparison.off)) return std::nullopt;
      other.title = "no charge on " + comparison.off;
      return other;
    case Compared::model:
      other.potential = settings.potential;
      other.potential->model = comparison.model;
      other.potential->dielectric.reset();
      other.title = fmt::format("the {} model", info(comparison.model).name);
      return other;
    case Compared::map:
      if (!document.map) return std::nullopt;
      other.map = document.map;
      other.title = std::filesystem::path(document.map->source).filename().string();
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
  if (settings.comparison.with == Compared::charges_off) {
    std::vector<bool> flags = select_atoms(*document.molecule, settings.comparison.off);
    for (Index i = 0; i < std::ssize(flags); ++i) flags[i] = !flags[i] && holds(selected.charged, i);
    other->charged = mask_of(std::move(flags));
  }
  return std::make_shared<const Counterpart>(std::move(*other));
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

Structure as_shown(const Structure& structure, const Settings& settings) {
  Structure shown = structure;
  keep_only_frame(shown, settings.playback.frame);
  return settings.pose
             ? posed(shown, *settings.pose, centre_of(is_anchored(settings) ? structure : shown), settings.pose_cell)
             : shown;
}

IonChoice choose_ions(const ComparisonSettings& comparison, double net_charge) {
  const IonSpecies& species = comparison.ion ? kIons[*comparison.ion] : net_charge > 0.5 ? kIons.back() : kIons.front();
  return {species, comparison.ion_count.value_or(std::llround(-net_charge) / species.charge)};
}

Structure with_charges_of(Structure structure, const Mask& charged) {
  for (Index i = 0; i < std::ssize(structure.atoms); ++i)
    if (!holds(charged, i)) structure.atoms[i].charge = 0;
  return structure;
}

Selected select_all(const Settings& settings, const Document& document, const Settings* old, const Selected& before) {
  const Structure& structure = *document.molecule;
  const Selections& texts = settings.selections;
  if (old != nullptr && (old->summed != settings.summed || old->shows_solvent != settings.shows_solvent)) old = nullptr;
  const auto select = [&](std::string Selections::* text, const Mask& kept, bool of_solute) {
    if (old != nullptr && old->selections.*text == texts.*text) return kept;
    const Mask chosen = select_some(structure, texts.*text);
    return chosen || !of_solute ? chosen : solute_of(structure);
  };
  Selected selected{.drawn = select(&Selections::drawn, before.drawn, !settings.shows_solvent),
                    .charged = select(&Selections::charged, before.charged, settings.summed == Summed::solute),
                    .boxed = select(&Selections::boxed, before.boxed, settings.summed != Summed::all),
                    .aligned = old != nullptr && old->selections.aligned == texts.aligned
                                   ? before.aligned
                                   : alignment_of(structure, texts.aligned)};
  if (settings.summed == Summed::box && (!structure.cell || settings.comparison.with != Compared::none))
    throw UsageError(structure.cell ? "the whole box's map cannot be part of a comparison"
                                    : "there is no periodic box to sum");
  if (selected.charged && selected.charged != before.charged &&
      !has_field(with_charges_of(structure, selected.charged)))
    throw SelectionError(texts.charged, 0, "none of these atoms has a charge");
  const bool same_other = old != nullptr && old->selections == texts && old->comparison == settings.comparison &&
                          (settings.comparison.with != Compared::model || old->potential == settings.potential);
  selected.other = same_other ? before.other : select_other(settings, document, selected);
  return selected;
}

Grid grid_for(const Settings& settings, const Document& document, const Selected& selected, const GridBudget& budget) {
  if (!settings.shows_file_map && !(selected.other && selected.other->map))
    return plan_grid(settings.grid, box_for_grid(*document.molecule, selected), budget);
  if (!fits(document.map->grid.shape.as<double>(), budget))
    throw InputError(document.map->source, "the map is too large for " + budget.reason);
  return document.map->grid;
}

FieldTask plan_field(const Settings& settings, const Document& document, const Selected& selected,
                     const GridBudget& budget) {
  if (!settings.shows_file_map) require_field(*document.molecule);
  return {grid_for(settings, document, selected, budget).seen_from(centre_of(*document.molecule)),
          settings.potential,
          settings.kernel,
          settings.method,
          settings.shows_file_map ? document.map : nullptr,
          settings.summed == Summed::box && !settings.shows_file_map};
}

AnalysisRequest plan_analysis(const Settings& settings, const Selected& selected) {
  const Look& look = settings.look;
  return {.drawn = selected.drawn,
          .charged = selected.charged,
          .levels = look.isosurface ? std::optional(settings.levels) : std::nullopt,
          .surface = look.surface ? std::optional(settings.surface) : std::nullopt,
          .lines = look.lines && settings.statistic != Statistic::deviation ? settings.line_count : 0,
          .histogram = look.isosurface && settings.shows_histogram,
          .probes = settings.probes,
          .probes_feel_own_residue = settings.probes_feel_own_residue,
          .statistic = settings.statistic,
          .aligned = settings.summed == Summed::box ? nullptr : selected.aligned,  // a turned box has other images
          .restarts = settings.controls.restarts,
          .anchored = is_anchored(settings),
          .other = selected.other,
          .view = settings.view};
}

}  // namespace molvolt
