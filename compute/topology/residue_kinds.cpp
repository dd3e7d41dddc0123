#include "compute/topology/residue_kinds.hpp"

#include <map>
#include <string_view>

#include "compute/core/elements.hpp"

namespace molvolt {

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
