#include "compute/topology/residue_kinds.hpp"

#include <algorithm>
#include <map>
#include <string_view>

#include "compute/core/elements.hpp"

namespace molvolt {

char letter_of(const Residue& residue, ResidueKind kind) {
  // Those of force fields and of the PDB that states_like does not know.
  static const std::map<std::string_view, char> others{
      {"CYX", 'C'}, {"HSD", 'H'}, {"HSE", 'H'}, {"HSP", 'H'}, {"MSE", 'M'}, {"SEP", 'S'}, {"TPO", 'T'},
      {"PTR", 'Y'}, {"HYP", 'P'}, {"ADE", 'A'}, {"CYT", 'C'}, {"GUA", 'G'}, {"THY", 'T'}, {"URA", 'U'}};
  std::string_view name = residue.name;
  if (kind == ResidueKind::protein && name.size() == 4 && (name[0] == 'N' || name[0] == 'C')) name.remove_prefix(1);
  if (const auto other = others.find(name); other != others.end()) return other->second;
  if (kind == ResidueKind::nucleic) {  // as A, DA, RA or DA5
    if (name.size() > 1 && (name[0] == 'D' || name[0] == 'R')) name.remove_prefix(1);
    if (name.size() == 2 && (name[1] == '3' || name[1] == '5' || name[1] == 'N')) name.remove_suffix(1);
    return name.size() == 1 ? name[0] : 'X';
  }
  if (const auto states = states_like(name); !states.empty()) name = states[0].value;
  const auto* found = std::ranges::find(kAminoAcids, name);
  return kind != ResidueKind::protein || found == kAminoAcids.end() ? 'X'
                                                                    : kAminoAcidLetters[found - kAminoAcids.begin()];
}

SideChain side_chain_of(const Residue& residue, ResidueKind kind) {
  constexpr std::array<std::string_view, 4> kLettersOfKind{"DE", "KRH", "STNQCY", "AVLIMFWPG"};
  if (kind != ResidueKind::protein) return SideChain::other;
  const char letter = letter_of(residue, kind);
  const auto has_letter = [&](std::string_view letters) { return letters.find(letter) != std::string_view::npos; };
  return static_cast<SideChain>(std::ranges::find_if(kLettersOfKind, has_letter) - kLettersOfKind.begin());
}

std::vector<int> chain_numbers(const Structure& structure, const std::vector<ResidueKind>& kinds) {
  std::map<std::string, int> known;
  std::vector<int> numbers;
  int unnamed = 0;
  for (const Residue& residue : structure.residues) {
    if (residue.starts_chain && !numbers.empty() && is_polymer(kinds[numbers.size()])) ++unnamed;
    const std::string name = residue.chain.empty() ? residue.segment + ' ' + std::to_string(unnamed) : residue.chain;
    numbers.push_back(known.emplace(name, known.size()).first->second);
  }
  return numbers;
}

float plddt_per_b_factor(const Structure& structure) {
  return std::ranges::all_of(structure.atoms, [](const Atom& atom) { return atom.b_factor <= 1; }) ? 100 : 1;
}

std::vector<Backbone> backbones_of(const Structure& structure) {
  static const std::map<std::string_view, int Backbone::*> places{
      {"N", &Backbone::n},    {"CA", &Backbone::ca},  {"C", &Backbone::c},    {"O", &Backbone::o},
      {"OT1", &Backbone::o},  {"OC1", &Backbone::o},  {"C4'", &Backbone::c4}, {"C4*", &Backbone::c4},
      {"C3'", &Backbone::c3}, {"C3*", &Backbone::c3}, {"C1'", &Backbone::c1}, {"C1*", &Backbone::c1},
      {"N1", &Backbone::n1},  {"N3", &Backbone::n3},  {"N9", &Backbone::n9}};
  std::vector<Backbone> backbones(structure.residues.size());
  for (int i = 0; i < std::ssize(structure.atoms); ++i) {
    const Atom& atom = structure.atoms[i];
    if (atom.element == kHydrogen || is_metal(atom.element)) continue;
    if (const auto place = places.find(atom.name); place != places.end()) backbones[atom.residue].*place->second = i;
  }
  return backbones;
}

std::vector<ResidueKind> residue_kinds(const Structure& structure) {
  struct Counts {
    int atoms = 0, oxygens = 0, others = 0;  // the others are neither hydrogen nor an extra point
  };
  std::vector<Counts> counts(structure.residues.size());
  for (const Atom& atom : structure.atoms) {
    Counts& count = counts[atom.residue];
    ++count.atoms;
    if (atom.element > kHydrogen) ++(atom.element == kOxygen ? count.oxygens : count.others);
  }
  const std::vector<Backbone> backbones = backbones_of(structure);
  std::vector<ResidueKind> kinds(counts.size(), ResidueKind::ligand);
  for (std::size_t r = 0; r < kinds.size(); ++r) {
    const Backbone& backbone = backbones[r];
    const std::string& name = structure.residues[r].name;
    const bool is_cap = name == "ACE" || name == "NME" || name == "NHE" || name == "NH2";
    if (is_cap || (backbone.ca >= 0 && ((backbone.n >= 0 && backbone.c >= 0) || counts[r].atoms == 1))) {
      kinds[r] = ResidueKind::protein;
    } else if (backbone.c4 >= 0 && backbone.c3 >= 0 && backbone.c1 >= 0) {
      kinds[r] = ResidueKind::nucleic;
    } else if (counts[r].oxygens == 1 && counts[r].others == 0) {
      kinds[r] = ResidueKind::water;
    } else if (counts[r].atoms == 1) {
      kinds[r] = ResidueKind::ion;
    }
  }

  // A free nucleotide or amino acid, such as ATP, is a ligand: no backbone atom of a neighbour is near.
  const auto guide = [&](std::size_t r) {
    return kinds[r] == ResidueKind::nucleic ? backbones[r].c4 : backbones[r].ca;
  };
  const auto follows = [&](std::size_t r) {
    constexpr double kFarthestNeighbour = 8;  // Å
    return r > 0 && r < kinds.size() && kinds[r] == kinds[r - 1] &&
           (guide(r) < 0 || guide(r - 1) < 0 ||
            length(structure.positions[guide(r)] - structure.positions[guide(r - 1)]) < kFarthestNeighbour);
  };
  std::vector<ResidueKind> final_kinds = kinds;
  for (std::size_t r = 0; r < kinds.size(); ++r)
    if (is_polymer(kinds[r]) && structure.residues[r].hetero && !follows(r) && !follows(r + 1))
      final_kinds[r] = ResidueKind::ligand;
  return final_kinds;
}

}  // namespace molvolt
