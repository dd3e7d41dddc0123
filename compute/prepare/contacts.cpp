#include "compute/prepare/contacts.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "compute/core/elements.hpp"
#include "compute/topology/cell_list.hpp"

namespace molvolt {

void warn_of_contacts(const Draft& draft, Findings& findings) {
  constexpr double kOverlap = 0.5, kBond = 1.85, kTorn = 3.2;  // Å
  const Structure& structure = draft.structure;
  std::vector<bool> warned(structure.residues.size());
  const auto warn = [&](int atom, const std::string& what) {
    const int residue = structure.atoms[atom].residue;
    if (!warned[residue]) findings.warn(structure.residues[residue], what);
    warned[residue] = true;
  };
  const auto can_bond = [&](int atom) {
    return draft.sources[atom] >= 0 && draft.element(atom) != kHydrogen && !is_metal(draft.element(atom));
  };

  for (const auto& [i, j, order] : structure.bonds)
    if (length(draft.position(i) - draft.position(j)) > kTorn)
      warn(i, "has a bond that is torn apart; if a periodic box has split it, make it whole first");
  CellList cells(2 * kBond);
  for (int i = 0; i < std::ssize(structure.atoms); ++i) {
    cells.around(draft.position(i), can_bond(i) ? kBond : kOverlap, [&](int j) {
      const double distance = length(draft.position(i) - draft.position(j));
      if (distance < kOverlap && i < structure.charged()) warn(i, "has an atom within 0.5 Å of another");
      const Atom& other = structure.atoms[j];
      if (distance < kBond && can_bond(i) && can_bond(j) && j < draft.template_atoms() &&
          other.residue != structure.atoms[i].residue && std::ranges::count(draft.graph[i], j) == 0) {
        warn(i,
             fmt::format("its {} is {:.1f} Å from {} of {}, but they are prepared as if not bonded",
                         structure.atoms[i].name, distance, other.name, describe(structure.residues[other.residue])));
      }
    });
    cells.insert(i, draft.position(i));
  }
}

}  // namespace molvolt
