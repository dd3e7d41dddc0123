#include "compute/prepare/inheritance.hpp"

#include <algorithm>
#include <utility>

#include "compute/chemistry/hydrogen_atoms.hpp"
#include "compute/core/elements.hpp"

namespace molvolt {
namespace {

using Surrounding = std::multiset<std::string>;  // the names of an atom's heavy neighbours, "H" for each hydrogen
constexpr const char* kLinkName = "link";

Surrounding surrounding_in(const Template& parent, int slot) {
  Surrounding names;
  for (const int other : parent.atoms[slot].bonded)
    names.insert(parent.atoms[other].element == kHydrogen ? "H" : parent.atoms[other].name);
  if (slot == parent.head || slot == parent.tail) names.insert(kLinkName);
  return names;
}

}  // namespace

Inheritance inheritance_of(const Compound& compound, std::span<const LinkEndPair> links,
                           const ParameterSet& parameters) {
  Inheritance best{nullptr, std::vector(compound.atoms.size(), -1), std::vector<bool>(compound.atoms.size())};
  const auto is_linked_at = [&](std::string_view a, std::string_view b) {
    return std::ranges::any_of(links,
                               [&](const LinkEndPair& ends) { return ends.own->name == a || ends.own->name == b; });
  };
  const Kind kind = is_linked_at("N", "C") && compound.find("CA") >= 0      ? Kind::protein
                    : is_linked_at("P", "O3'") && compound.find("C1'") >= 0 ? Kind::nucleic
                                                                            : Kind::other;
  if (kind == Kind::other) return best;

  const auto around = compound.neighbours();
  const std::vector<bool> is_planar = planar_atoms(compound);
  const auto is_hydrogen = [&](int atom) { return compound.atoms[atom].element == kHydrogen; };
  std::vector<std::string> names;
  names.reserve(compound.atoms.size());
  for (const Compound::Atom& atom : compound.atoms)
    names.push_back(atom.element == kHydrogen ? "H" : amber_atom_name(atom.name, {kind}));
  std::vector<Surrounding> surroundings(compound.atoms.size());
  for (int atom = 0; atom < compound.size(); ++atom)
    for (const auto& [other, bond] : around[atom]) surroundings[atom].insert(names[other]);
  for (const LinkEndPair& ends : links) surroundings[compound.find(ends.own->name)].insert(kLinkName);

  Index most = 2;
  for (const auto& [name, parent] : parameters.templates()) {
    if (parent.kind != kind) continue;
    std::vector<int> slots(compound.atoms.size(), -1);
    for (int atom = 0; atom < compound.size(); ++atom) {
      const int slot = is_hydrogen(atom) ? -1 : parent.find(names[atom]);
      if (slot >= 0 && parent.atoms[slot].element == compound.atoms[atom].element &&
          surrounding_in(parent, slot) == surroundings[atom] &&
          (compound.atoms[atom].element != kCarbon ||
           parameters.type(parent.atoms[slot].type).planar == is_planar[atom]))
        slots[atom] = slot;
    }
    // A change anywhere in a conjugated group changes all of it.
    for (bool has_changed = true; std::exchange(has_changed, false);) {
      for (const Compound::Bond& bond : compound.bonds) {
        if (!is_planar[bond.first] || !is_planar[bond.second] || (slots[bond.first] < 0) == (slots[bond.second] < 0))
          continue;
        slots[bond.first] = slots[bond.second] = -1;
        has_changed = true;
      }
    }
    if (const Index same = std::ranges::count_if(slots, [](int slot) { return slot >= 0; });
        same > most || (same == most && best.parent != nullptr && name == compound.name)) {
      most = same;
      best.parent = &parent;
      best.slots = std::move(slots);
    }
  }

  for (int atom = 0; atom < compound.size() && best.parent != nullptr; ++atom) {
    if (is_hydrogen(atom) || best.slots[atom] < 0) continue;
    best.keeps_charge[atom] =
        names[atom] == "N" || names[atom] == "C" || std::ranges::all_of(around[atom], [&](const auto& next) {
          return is_hydrogen(next.atom) || best.slots[next.atom] >= 0;
        });
    std::vector<int> free;
    std::ranges::copy_if(best.parent->atoms[best.slots[atom]].bonded, std::back_inserter(free),
                         [&](int slot) { return best.parent->atoms[slot].element == kHydrogen; });
    std::size_t taken = 0;
    for (const auto& [other, bond] : around[atom]) {
      if (!is_hydrogen(other)) continue;
      best.slots[other] = free[taken++];
      best.keeps_charge[other] = best.keeps_charge[atom];
    }
  }
  return best;
}

}  // namespace molvolt
