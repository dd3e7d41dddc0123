#include "engine/settings/focus.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "compute/core/elements.hpp"
#include "compute/topology/cell_list.hpp"
#include "compute/topology/residue_kinds.hpp"
#include "compute/topology/selection.hpp"

namespace molvolt {
namespace {

bool has_polymer(const Structure& structure, std::span<const int> atoms) {
  const std::vector<ResidueKind> kinds = residue_kinds(structure);
  return std::ranges::any_of(atoms, [&](int atom) { return is_polymer(kinds[structure.atoms[atom].residue]); });
}

// The largest set of atoms that short steps join; of equals, the first.
std::vector<int> largest_cluster(const Structure& structure, const std::vector<int>& atoms) {
  constexpr double kLongestStep = 3;  // Å
  const std::vector<Vec3d>& at = structure.positions;
  CellList cells(2 * kLongestStep);
  for (const int atom : atoms) cells.insert(atom, at[atom]);
  std::vector<bool> is_seen(at.size());
  std::vector<int> largest;
  for (const int seed : atoms) {
    if (is_seen[seed]) continue;
    std::vector cluster{seed};
    is_seen[seed] = true;
    for (std::size_t n = 0; n < cluster.size(); ++n) {
      cells.around(at[cluster[n]], kLongestStep, [&](int other) {
        if (is_seen[other] || length(at[other] - at[cluster[n]]) > kLongestStep) return;
        is_seen[other] = true;
        cluster.push_back(other);
      });
    }
    if (cluster.size() > largest.size()) largest = std::move(cluster);
  }
  std::ranges::sort(largest);
  return largest;
}

// The residues that the look's hydrogen bonds go to.
std::vector<Label> pocket_labels(const Look& look, const Structure& structure) {
  if (look.hydrogen_bonds.empty()) return {};
  const Mask selected = mask_of(select_atoms(structure, look.hydrogen_bonds));
  std::set<int> residues;
  for (const Interaction& bond : hydrogen_bonds_of(structure, centred_charges(structure), selected, nullptr))
    if (!structure.atoms[bond.second].is_solvent) residues.insert(structure.atoms[bond.second].residue);
  std::vector<Label> labels;
  for (const int residue : residues)
    if (labels.size() < kMostLabels / 4) labels.push_back({selection_of(structure.residues[residue])});
  return labels;
}

}  // namespace

std::vector<int> focus_atoms(const Structure& structure, const std::string& selection) {
  if (selection.empty()) return {};
  const std::vector<int> atoms = atoms_in(select_atoms(structure, selection));
  return has_polymer(structure, atoms) ? atoms : largest_cluster(structure, atoms);
}

float usual_slab(const Structure& structure, std::span<const int> focus) {
  constexpr float kThroughPocket = 0.5F, kOverSurface = 3;  // Å
  if (!has_polymer(structure, focus)) return kThroughPocket;
  std::vector<Vec3d> positions;
  for (const int atom : focus) positions.push_back(structure.positions[atom]);
  const Box box = bounding_box(positions);
  return std::min(std::round(static_cast<float>(length(box.high - box.low) / 2) + kOverSurface), 1000.0F);
}

std::vector<Interaction> hydrogen_bonds_of(const Structure& structure, std::span<const PointCharge> atoms,
                                           const Mask& selected, const Mask& drawn) {
  std::vector<bool> others(atoms.size());
  for (Index i = 0; i < std::ssize(others); ++i) others[i] = holds(drawn, i) && !holds(selected, i);
  const bool is_within = std::ranges::count(others, true) == 0;
  const Mask partners = mask_of(std::move(others));
  std::vector<Interaction> found = find_interactions(structure, atoms, selected, is_within ? selected : partners);
  // A metal's bonds may be in the topology, as haem's to its histidine is.
  for (const auto& [i, j, order] : structure.bonds) {
    if (!is_metal(structure.atoms[i].element) && !is_metal(structure.atoms[j].element)) continue;
    for (const auto& [own, other] : {std::pair(i, j), {j, i}})
      if (holds(selected, own) && holds(drawn, other) && !holds(selected, other))
        found.push_back({Interaction::Kind::metal, own, other, length(atoms[i].position() - atoms[j].position())});
  }
  std::erase_if(found, [&](const Interaction& one) {
    return (one.kind != Interaction::Kind::hydrogen_bond && one.kind != Interaction::Kind::metal) ||
           (is_within && one.first > one.second);
  });
  return found;
}

void focus_on(Look& look, const Structure& structure, const std::string& selection) {
  select_some(structure, selection);
  look.focus = selection;
  look.slab = look.clip || selection.empty() ? std::nullopt
                                             : std::optional(usual_slab(structure, focus_atoms(structure, selection)));
}

void focus_if_ligand(Look& look, const Structure& structure, const std::string& selection) {
  const std::vector<int> atoms = focus_atoms(structure, selection);
  if (!atoms.empty() && !has_polymer(structure, atoms)) focus_on(look, structure, selection);
}

void show_pocket(Settings& settings, const Structure& structure, const std::string& selection) {
  select_some(structure, selection);
  const std::vector<int> atoms = focus_atoms(structure, selection);
  std::set<int> residues;
  for (const int atom : atoms) residues.insert(structure.atoms[atom].residue);
  std::vector<std::string> names;
  names.reserve(residues.size());
  for (const int residue : residues) names.push_back(selection_of(structure.residues[residue]));
  const bool is_all = atoms == atoms_in(select_atoms(structure, selection));

  leave_focus(settings, structure);
  Look& look = settings.picture.look;
  look.hydrogen_bonds = is_all ? selection : fmt::format("{}", fmt::join(names, " or "));
  focus_on(look, structure, look.hydrogen_bonds);
  // These go first, so that the user's own labels of the same residues are the ones that are drawn.
  const std::vector<Label> labels = pocket_labels(look, structure);
  settings.picture.labels.insert(settings.picture.labels.begin(), labels.begin(), labels.end());
}

void leave_focus(Settings& settings, const Structure& structure) {
  Look& look = settings.picture.look;
  if (look.hydrogen_bonds == look.focus) {
    for (const Label& label : pocket_labels(look, structure))
      std::erase_if(settings.picture.labels,
                    [&](const Label& other) { return other.selection == label.selection && other.text.empty(); });
    look.hydrogen_bonds.clear();
  }
  look.focus.clear();
  look.slab.reset();
}

}  // namespace molvolt
