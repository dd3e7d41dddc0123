#include "compute/titration/composition.hpp"

#include <algorithm>
#include <map>

#include "compute/core/elements.hpp"
#include "compute/prepare/ionisable_groups.hpp"
#include "compute/titration/titration.hpp"
#include "compute/topology/bonds.hpp"
#include "compute/topology/residue_kinds.hpp"

namespace molvolt {

std::optional<double> isoelectric_point_of_composition(const Structure& structure, const Mask& present) {
  const std::vector<ResidueKind> kinds = residue_kinds(structure);
  const BondGraph graph = graph_of(structure.bonds, structure.atoms.size());
  const auto partners = [&](Index atom, std::uint8_t element) {
    return std::ranges::count(graph[atom], element, [&](int other) { return structure.atoms[other].element; });
  };
  std::map<std::string_view, int> groups;
  double fixed_charge = 0;
  for (Index i = 0; i < structure.charged(); ++i) {
    const Atom& atom = structure.atoms[i];
    if (!holds(present, i) || atom.is_solvent) continue;
    const char letter = letter_of(structure.residues[atom.residue], kinds[atom.residue]);
    if (kinds[atom.residue] != ResidueKind::protein || letter == 'X') {
      fixed_charge += atom.charge;
    } else if (atom.name == "N" && partners(i, kHydrogen) >= 2) {
      ++groups[kAminoEnd];
    } else if (atom.name == "C" && partners(i, kOxygen) == 2) {
      ++groups[kCarboxylEnd];
    } else if (letter == 'C' ? atom.element == kSulfur && partners(i, kSulfur) == 0 : atom.name == "CA") {
      ++groups[kAminoAcids[kAminoAcidLetters.find(letter)]];
    }
  }
  if (groups.empty()) return std::nullopt;
  return isoelectric_point([&](double ph) {
    double charge = fixed_charge;
    for (const auto& [group, count] : groups) charge += count * model_charge(group, ph);
    return charge;
  });
}

}  // namespace molvolt
