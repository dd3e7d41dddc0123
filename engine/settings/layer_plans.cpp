#include "engine/settings/layer_plans.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

#include "compute/core/elements.hpp"
#include "compute/topology/cell_list.hpp"
#include "compute/topology/residue_kinds.hpp"
#include "compute/topology/selection.hpp"

namespace molvolt {
namespace {

constexpr std::uint32_t kLigandCarbon = 0xf5c242;  // gold, which stands out from every colour map

// For each residue, a number that it shares with the rest of its molecule: a polymer's chain, or else the residue
// alone.
std::vector<int> molecule_numbers(const Structure& structure, const std::vector<ResidueKind>& kinds) {
  const std::vector<int> chains = chain_numbers(structure, kinds);
  std::map<std::pair<int, ResidueKind>, int> firsts;
  std::vector<int> numbers(kinds.size());
  for (int r = 0; r < std::ssize(kinds); ++r)
    numbers[r] = is_polymer(kinds[r]) ? firsts.emplace(std::pair(chains[r], kinds[r]), r).first->second : r;
  return numbers;
}

void add_bound_ions(std::vector<bool>& present, const Structure& structure, const std::vector<ResidueKind>& kinds) {
  constexpr double kLongestContact = 3.2;  // Å
  const auto is_loose_ion = [&](int i) { return !present[i] && kinds[structure.atoms[i].residue] == ResidueKind::ion; };
  const std::vector<Vec3d>& at = structure.positions;
  CellList ions(2 * kLongestContact);
  bool has_ions = false;
  for (int i = 0; i < std::ssize(at); ++i) {
    if (!is_loose_ion(i)) continue;
    ions.insert(i, at[i]);
    has_ions = true;
  }
  const std::vector<bool> before = present;
  for (int i = 0; has_ions && i < std::ssize(at); ++i) {
    if (!before[i] || structure.atoms[i].is_solvent || structure.atoms[i].element == kHydrogen) continue;
    ions.around(at[i], kLongestContact, [&](int ion) {
      if (length(at[ion] - at[i]) < kLongestContact) present[ion] = true;
    });
  }
}

// A box's water and salt are left to the setting for them.
Mask molecules_in(std::span<const Mask> surfaces, const Structure& structure) {
  const std::vector<ResidueKind> kinds = residue_kinds(structure);
  const std::vector<int> molecules = molecule_numbers(structure, kinds);
  const auto molecule_of = [&](Index atom) { return molecules[structure.atoms[atom].residue]; };
  std::vector<bool> has_surface(kinds.size()), present(structure.atoms.size());
  bool has_charge = false;
  for (const Mask& surface : surfaces)
    for (Index i = 0; i < std::ssize(present); ++i)
      if (holds(surface, i)) has_surface[molecule_of(i)] = true;
  for (Index i = 0; i < std::ssize(present); ++i) {
    present[i] = has_surface[molecule_of(i)] || structure.atoms[i].is_solvent || i >= structure.charged();
    has_charge = has_charge || (has_surface[molecule_of(i)] && structure.atoms[i].charge != 0);
  }
  add_bound_ions(present, structure, kinds);
  return !has_charge || std::ranges::count(present, false) == 0 ? nullptr : mask_of(std::move(present));
}

std::string describe_absent(const Structure& structure, const Mask& present) {
  constexpr std::size_t kMostNamed = 6;
  const std::vector<ResidueKind> kinds = residue_kinds(structure);
  std::map<std::string, int> chains, groups;
  int last = -1;
  for (Index i = 0; present && i < std::ssize(structure.atoms); ++i) {
    const int r = structure.atoms[i].residue;
    if ((*present)[i] || std::exchange(last, r) == r) continue;
    const Residue& residue = structure.residues[r];
    if (!is_polymer(kinds[r])) {
      ++groups[residue.name];
    } else {
      ++chains[!residue.chain.empty()             ? "chain " + residue.chain
               : kinds[r] == ResidueKind::nucleic ? "the nucleic acid"
                                                  : "a protein chain"];
    }
  }
  std::vector<std::string> names;
  names.reserve(chains.size() + groups.size());
  for (const auto& [name, residues] : chains) names.push_back(name);
  for (const auto& [name, count] : groups) names.push_back(count == 1 ? name : fmt::format("{} × {}", count, name));
  if (names.size() > kMostNamed) {
    names[kMostNamed - 1] = fmt::format("{} more", names.size() - kMostNamed + 1);
    names.resize(kMostNamed);
  }
  if (names.size() < 2) return names.empty() ? "" : names[0];
  return fmt::format("{} and {}", fmt::join(names.begin(), names.end() - 1, ", "), names.back());
}

// Each of the others is a question about the whole molecule.
bool may_leave_molecules_out(const Settings& settings) {
  const Compared with = settings.comparison.with;
  return settings.picture.look.has_surface_potential() && settings.selections.charged.empty() &&
         settings.selections.part.empty() && !settings.field.shows_file_map && settings.field.summed != Summed::box &&
         settings.field.statistic == Statistic::none &&
         (with == Compared::none || with == Compared::mutation || with == Compared::structure ||
          with == Compared::model);
}

}  // namespace

std::vector<Layer> layers_of(const Look& look, const Structure& structure) {
  std::vector<Layer> layers = look.layers;
  std::erase_if(layers, std::mem_fn(&Layer::is_hidden));
  if (!look.layers.empty()) return layers;

  const auto add_atoms = [&](const char* selection) {
    layers.push_back({.style = look.atom_style == AtomStyle::spheres ? LayerStyle::spheres : LayerStyle::balls,
                      .selection = selection,
                      .colouring = look.colouring,
                      .hydrogens = Hydrogens::all});
  };
  if (look.surface) layers.push_back({LayerStyle::surface, "", Colouring::potential, {}, look.surface_opacity});
  if (look.cartoon) layers.push_back({LayerStyle::cartoon, "", look.colouring});
  if (look.atoms) add_atoms("");
  if (!look.atoms && look.cartoon) add_atoms("ligand or ion");
  if (!look.atoms && look.surface && !structure.encloses_uncharged && structure.uncharged > 0) add_atoms("uncharged");
  Look settled{.layers = std::move(layers)};
  settle_b_factor_ranges(settled, structure);
  return std::move(settled.layers);
}

Mask atoms_of(const Layer& layer, const Structure& structure, const Mask& drawn, Index entry) {
  if (layer.molecule != 0 && layer.molecule != entry + 1) return mask_of(std::vector<bool>(structure.atoms.size()));
  if (layer.selection.empty()) return drawn;
  std::vector<bool> flags = select_atoms(structure, layer.selection);
  for (Index i = 0; drawn && i < std::ssize(flags); ++i) flags[i] = flags[i] && (*drawn)[i];
  return mask_of(std::move(flags));
}

Enclosure enclosure_of(const Settings& settings, const Structure& structure, const Mask& drawn, Index entry) {
  Enclosure enclosure;
  for (const Layer& layer : settings.picture.look.layers)
    if (layer.style == LayerStyle::surface && !layer.is_hidden)
      enclosure.surfaces.push_back(atoms_of(layer, structure, drawn, entry));
  if (!enclosure.surfaces.empty() && may_leave_molecules_out(settings))
    enclosure.present = molecules_in(enclosure.surfaces, structure);
  if (enclosure.present) enclosure.absent = describe_absent(structure, enclosure.present);
  return enclosure;
}

std::pair<std::vector<std::pair<std::string, int>>, bool> surfaces_depend_on(const Settings& settings) {
  std::vector<std::pair<std::string, int>> surfaces;
  for (const Layer& layer : settings.picture.look.layers)
    if (layer.style == LayerStyle::surface && !layer.is_hidden) surfaces.emplace_back(layer.selection, layer.molecule);
  return {surfaces, may_leave_molecules_out(settings)};
}

void make_layers_explicit(Settings& settings, const Structure& structure) {
  Look& look = settings.picture.look;
  if (!look.layers.empty()) return;
  look.layers = layers_of(look, structure);
  if (look.layers.empty()) look.layers = {{.style = LayerStyle::balls, .is_hidden = true}};
}

void take_ligands_out_of_surface(Settings& settings, const Structure& structure) {
  Look& look = settings.picture.look;
  if (!look.layers.empty() || !look.surface || look.complementarity || !settings.selections.drawn.empty()) return;
  const std::vector<ResidueKind> kinds = residue_kinds(structure);
  const auto has = [&](ResidueKind kind) {
    return std::ranges::any_of(structure.atoms,
                               [&](const Atom& atom) { return kinds[atom.residue] == kind && !atom.is_solvent; });
  };
  const bool has_ligand = has(ResidueKind::ligand), has_ion = has(ResidueKind::ion);
  if (std::ranges::none_of(kinds, is_polymer) || !(has_ligand || has_ion)) return;

  make_layers_explicit(settings, structure);
  look.layers[0].selection = "polymer";
  if (look.atoms) return;
  std::erase_if(look.layers, std::mem_fn(&Layer::draws_atoms));
  if (has_ligand) look.layers.push_back({LayerStyle::sticks, "ligand", Colouring::element, kLigandCarbon});
  if (has_ion) look.layers.push_back(usual_layer(LayerStyle::spheres, "ion"));
}

bool encloses_part_of_molecule(const Mask& surface, const Structure& structure) {
  const std::vector<ResidueKind> kinds = residue_kinds(structure);
  const std::vector<int> molecules = molecule_numbers(structure, kinds);
  std::vector<bool> is_inside(kinds.size()), is_outside(kinds.size());
  for (Index i = 0; i < structure.charged(); ++i)
    if (const Atom& atom = structure.atoms[i]; is_polymer(kinds[atom.residue]) && atom.element != kHydrogen)
      (holds(surface, i) ? is_inside : is_outside)[molecules[atom.residue]] = true;
  for (std::size_t n = 0; n < kinds.size(); ++n)
    if (is_inside[n] && is_outside[n]) return true;
  return false;
}

void settle_b_factor_ranges(Look& look, const Structure& structure) {
  for (Layer& layer : look.layers) {
    if (layer.colouring != Colouring::b_factor || layer.b_factors || structure.atoms.empty()) continue;
    std::vector<float> values;
    const Mask atoms = atoms_of({.selection = layer.selection}, structure, nullptr, 0);
    for (Index i = 0; i < std::ssize(structure.atoms); ++i)
      if (holds(atoms, i)) values.push_back(structure.atoms[i].b_factor);
    if (values.empty()) continue;
    std::ranges::sort(values);
    const float low = std::floor(values[values.size() / 20]);
    layer.b_factors = {low, std::max(low + 1, std::ceil(values[values.size() * 19 / 20]))};
  }
}

}  // namespace molvolt
