#include "engine/output/annotations.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <map>

#include "compute/core/elements.hpp"
#include "compute/topology/residue_kinds.hpp"
#include "compute/topology/selection.hpp"
#include "engine/settings/focus.hpp"

namespace molvolt {
namespace {

// Without the hydrogens, unless it has nothing else.
std::vector<int> heavy_among(const Structure& structure, std::vector<int> atoms) {
  const auto is_hydrogen = [&](int atom) { return structure.atoms[atom].element == kHydrogen; };
  if (!std::ranges::all_of(atoms, is_hydrogen)) std::erase_if(atoms, is_hydrogen);
  return atoms;
}

int middle_atom(const Structure& structure, const std::vector<int>& atoms) {
  const std::vector<int> heavy = heavy_among(structure, atoms);
  Vec3d middle;
  for (const int atom : heavy) middle += structure.positions[atom] * (1 / static_cast<double>(heavy.size()));
  return std::ranges::min(heavy, {}, [&](int atom) { return length(structure.positions[atom] - middle); });
}

// As a paper has it: "Asp594", "G12" or a ligand's own name.
std::string printed_name(const Residue& residue, ResidueKind kind, bool with_chain) {
  const char letter = letter_of(residue, kind);
  if (!is_polymer(kind)) return kind == ResidueKind::ion ? residue.name + ' ' + residue.number : residue.name;
  std::string name = letter == 'X'                  ? residue.name
                     : kind == ResidueKind::nucleic ? std::string(1, letter)
                                                    : kAminoAcids[kAminoAcidLetters.find(letter)];
  for (std::size_t n = 1; letter != 'X' && n < name.size(); ++n) name[n] = static_cast<char>(std::tolower(name[n]));
  return (with_chain ? residue.chain + ':' : "") + name + residue.number;
}

// With one side sorted along x, each search ends where x alone is farther than the nearest pair so far.
AtomPair nearest_pair(const Structure& structure, const std::vector<int>& from, std::vector<int> to) {
  const std::vector<Vec3d>& at = structure.positions;
  const auto x_of = [&](int atom) { return at[atom].x; };
  std::ranges::sort(to, {}, x_of);
  AtomPair nearest{from[0], from[0]};
  double least = INFINITY;
  for (const int a : from) {
    for (auto b = std::ranges::lower_bound(to, at[a].x - least, {}, x_of); b != to.end() && at[*b].x < at[a].x + least;
         ++b) {
      if (a == *b || length(at[a] - at[*b]) >= least) continue;
      least = length(at[a] - at[*b]);
      nearest = {a, *b};
    }
  }
  return nearest;
}

}  // namespace

Annotations annotations_of(const Structure& structure, const PictureSettings& picture) {
  Annotations result{.kept_clear = heavy_among(structure, focus_atoms(structure, picture.look.focus))};
  constexpr std::size_t kMostInResidue = 60;
  std::map<int, AtomLabel> by_atom;
  for (const Label& label : picture.labels) {
    std::map<int, std::vector<int>> groups;
    for (const int atom : atoms_in(select_atoms(structure, label.selection)))
      groups[label.text.empty() ? structure.atoms[atom].residue : 0].push_back(atom);
    for (const auto& [residue, atoms] : groups) {
      const int atom = middle_atom(structure, atoms);
      if (by_atom.size() == kMostLabels && !by_atom.contains(atom)) continue;
      Label alone = label;
      if (groups.size() > 1)
        alone.selection = fmt::format("({}) and {}", label.selection, selection_of(structure.residues[residue]));
      by_atom[atom] = {atom, label.text, alone};
      if (atoms.size() <= kMostInResidue)
        std::ranges::copy(heavy_among(structure, atoms), std::back_inserter(result.kept_clear));
    }
  }

  const std::vector<ResidueKind> kinds = by_atom.empty() ? std::vector<ResidueKind>{} : residue_kinds(structure);
  const auto chain_of = [&](int atom) { return structure.residues[structure.atoms[atom].residue].chain; };
  const bool has_chains = std::ranges::any_of(
      by_atom, [&](const auto& one) { return chain_of(one.first) != chain_of(by_atom.begin()->first); });
  for (auto& [atom, label] : by_atom) {
    const int residue = structure.atoms[atom].residue;
    if (label.text.empty()) label.text = printed_name(structure.residues[residue], kinds[residue], has_chains);
    result.labels.push_back(std::move(label));
  }

  for (const Distance& distance : picture.distances) {
    const std::vector<int> from = heavy_among(structure, atoms_in(select_atoms(structure, distance.from)));
    const std::vector<int> to = heavy_among(structure, atoms_in(select_atoms(structure, distance.to)));
    if (!from.empty() && !to.empty()) result.distances.push_back(nearest_pair(structure, from, to));
  }
  return result;
}

std::string describe_length(const RenderData& data, AtomPair atoms) {
  return fmt::format("{:.1f} Å", glm::distance(place_of((*data.atoms)[atoms[0]]), place_of((*data.atoms)[atoms[1]])));
}

}  // namespace molvolt
