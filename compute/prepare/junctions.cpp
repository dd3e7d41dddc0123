#include "compute/prepare/junctions.hpp"

#include <algorithm>
#include <numbers>
#include <stdexcept>

#include "compute/chemistry/protonation_rules.hpp"
#include "compute/chemistry/rdkit.hpp"
#include "compute/core/axes.hpp"
#include "compute/core/elements.hpp"
#include "compute/prepare/internal_coordinates.hpp"

namespace molvolt {
namespace {

bool is_missing(const Moiety& moiety, int atom) { return !moiety.given.contains(moiety.compound.atoms[atom].name); }

// Removes a missing atom, and all missing atoms beyond it. A given atom that loses a bond gets hydrogens for it.
void remove_branch(Moiety& moiety, int first) {
  Compound& compound = moiety.compound;
  const auto around = compound.neighbours();
  std::vector<int> branch{first}, kept;
  for (std::size_t n = 0; n < branch.size(); ++n) {
    for (const auto& [other, bond] : around[branch[n]]) {
      if (!is_missing(moiety, other)) {
        compound.atoms[other].hydrogens += compound.bonds[bond].order;
        compound.atoms[other].handedness = 0;
      } else if (std::ranges::count(branch, other) == 0) {
        branch.push_back(other);
      }
    }
  }
  for (int atom = 0; atom < compound.size(); ++atom)
    if (std::ranges::count(branch, atom) == 0) kept.push_back(atom);
  compound = compound.part(kept);
}

bool is_tetrahedral(const Vec3d& centre, std::span<const Vec3d> neighbours) {
  if (neighbours.size() != 3) return true;
  double sum = 0;
  for (std::size_t n = 0; n < 3; ++n) sum += degrees_between(neighbours[n] - centre, neighbours[(n + 1) % 3] - centre);
  return sum < 350;
}

// An acyl carbon that has lost its double-bonded oxygen makes the other one that.
void restore_double_bond(Compound& compound, int atom) {
  const auto around = compound.neighbours();
  for (const auto& [other, bond] : around[atom]) {
    Compound::Atom& oxygen = compound.atoms[other];
    if (oxygen.element != kOxygen || around[other].size() > 1 || compound.bonds[bond].order != 1) continue;
    oxygen.hydrogens = oxygen.charge = 0;
    compound.bonds[bond].order = 2;
    --compound.atoms[atom].hydrogens;
    return;
  }
}

// Returns whether the atom had one.
bool lose_leaving_group(Moiety& moiety, const LinkEndPair& ends) {
  const std::vector<Compound::Neighbour> around = moiety.compound.neighbours()[moiety.compound.find(ends.own->name)];
  std::vector<Compound::Neighbour> missing;
  std::ranges::copy_if(around, std::back_inserter(missing),
                       [&](const auto& next) { return is_missing(moiety, next.atom); });
  if (missing.empty()) return false;
  const auto [leaving, bond] = std::ranges::min(missing, {}, [&](const Compound::Neighbour& next) {
    return std::pair(moiety.compound.atoms[next.atom].element == kCarbon, moiety.compound.bonds[next.bond].order);
  });
  const bool was_double = moiety.compound.bonds[bond].order == 2;
  const bool is_carbonyl = std::ranges::all_of(around, [&, leaving = leaving](const Compound::Neighbour& next) {
    return next.atom == leaving || moiety.compound.atoms[next.atom].element == kCarbon;
  });
  remove_branch(moiety, leaving);
  if (was_double && is_carbonyl && ends.far->atom.name == "NZ") {
    ends.link->order = 2;  // a Schiff base
  } else if (was_double) {
    restore_double_bond(moiety.compound, moiety.compound.find(ends.own->name));
  }
  return true;
}

// As in a Michael addition, or the attack on an aldehyde or a nitrile.
void add_to_multiple_bond(Compound& compound, int atom, const Vec3d& partner) {
  const std::vector<Compound::Neighbour> around = compound.neighbours()[atom];
  std::vector<Vec3d> neighbours{partner};
  const Compound::Neighbour* multiple = nullptr;
  for (const Compound::Neighbour& next : around) {
    neighbours.push_back(compound.atoms[next.atom].position);
    if (compound.bonds[next.bond].order > 1) multiple = &next;
  }
  if (multiple == nullptr ||
      (compound.atoms[atom].hydrogens > 0 && !is_tetrahedral(compound.atoms[atom].position, neighbours)))
    return;
  --compound.bonds[multiple->bond].order;
  ++compound.atoms[atom].hydrogens;
  ++compound.atoms[multiple->atom].hydrogens;
}

// A histidine that reacts at its bare nitrogen does so as the other tautomer.
void fetch_hydrogen(Compound& compound, int nitrogen) {
  const auto around = compound.neighbours();
  for (const auto& [middle, first_bond] : around[nitrogen])
    for (const auto& [other, second_bond] : around[middle])
      if (other != nitrogen && compound.atoms[other].element == kNitrogen && compound.atoms[other].hydrogens == 1 &&
          move_hydrogen(compound, other, nitrogen))
        return;
}

bool is_linked_at(std::span<const LinkEndPair> links, std::string_view name) {
  return std::ranges::any_of(links, [&](const LinkEndPair& ends) { return ends.own->name == name; });
}

}  // namespace

void place_missing_atoms(Moiety& moiety, std::span<const LinkEndPair> links) {
  Compound& compound = moiety.compound;
  const auto around = compound.neighbours();
  BondGraph graph(compound.atoms.size());
  std::vector<bool> known(compound.atoms.size());
  bool needs_shape = false;
  for (int atom = 0; atom < compound.size(); ++atom) {
    for (const auto& [other, bond] : around[atom]) graph[atom].push_back(other);
    known[atom] = !is_missing(moiety, atom);
    const bool will_leave =
        around[atom].size() == 1 && is_linked_at(links, compound.atoms[around[atom][0].atom].name) &&
        std::ranges::count_if(around[around[atom][0].atom],
                              [&](const auto& next) { return is_missing(moiety, next.atom); }) == 1 &&
        compound.atoms[around[atom][0].atom].element != kNitrogen;
    needs_shape = needs_shape || (!known[atom] && !will_leave);
  }
  if (!needs_shape) return;
  const InternalCoordinates internal(graph, geometries().conformation(compound), known);
  if (internal.size() + moiety.given.size() < known.size()) throw std::runtime_error("a whole piece of it is missing");
  std::vector<Vec3d> positions = compound.positions();
  internal.place(positions);
  for (int atom = 0; atom < compound.size(); ++atom) compound.atoms[atom].position = positions[atom];
}

void open_valence(Moiety& moiety, const LinkEndPair& ends) {
  Compound& compound = moiety.compound;
  moiety.fixed.erase(ends.own->name);
  int atom = compound.find(ends.own->name);
  const std::uint8_t kind = lighter_analogue(compound.atoms[atom].element);
  const bool is_nucleophile = kind == kNitrogen || kind == kOxygen || (kind == kSulfur && compound.valence(atom) <= 2);
  if (is_nucleophile) set_charge_by_protons(compound, atom, 0);
  if (!(is_nucleophile && compound.atoms[atom].hydrogens > 0) && !lose_leaving_group(moiety, ends)) {
    if (compound.atoms[atom].element == kCarbon) add_to_multiple_bond(compound, atom, ends.far->atom.position);
    if (kind == kNitrogen && compound.atoms[atom].hydrogens == 0) fetch_hydrogen(compound, atom);
  }
  atom = compound.find(ends.own->name);
  Compound::Atom& linked = compound.atoms[atom];
  linked.hydrogens = std::max(0, linked.hydrogens - ends.link->order);
  if (linked.element == kBoron || kind != kCarbon)
    linked.charge = charge_at_valence(linked.element, compound.valence(atom) + ends.link->order);
}

void close_chain_ends(Moiety& moiety, std::span<const LinkEndPair> links, bool follows_gap, bool precedes_gap) {
  const auto remove_if_missing = [&](const char* name) {
    if (const int atom = moiety.compound.find(name); atom >= 0 && is_missing(moiety, atom)) remove_branch(moiety, atom);
  };
  if (is_linked_at(links, "N") && precedes_gap) remove_if_missing("OXT");
  if (is_linked_at(links, "C") && follows_gap) moiety.fixed.insert("N");
  if (!is_linked_at(links, "O3'")) return;
  remove_if_missing("P");
  if (follows_gap) moiety.fixed.insert("OP3");
}

Compound with_caps(const Moiety& moiety, std::span<const LinkEndPair> links, const Moieties& moieties) {
  Compound capped = moiety.compound;
  const auto add = [&](int parent, std::uint8_t element, int order, int hydrogens, const Vec3d& position) {
    capped.bonds.push_back({parent, capped.size(), order});
    capped.atoms.push_back({"?", element, 0, hydrogens, 0, position});
    return capped.size() - 1;
  };
  for (const auto& [link, own, far] : links) {
    const Compound& other = moieties.at(far->group).compound;
    const int far_atom = other.find(far->name);
    const std::uint8_t kind = lighter_analogue(far->atom.element);
    const std::uint8_t element = kind == kNitrogen || kind == kOxygen ? kind : kCarbon;
    const bool is_acyl = std::ranges::any_of(other.bonds, [&](const Compound::Bond& bond) {
      return bond.order > 1 && (bond.first == far_atom || bond.second == far_atom);
    });
    const Vec3d at = far->atom.position, beyond = at + Vec3d{1, 0.5, 0.25};
    const int room = (element == kCarbon ? 4 : element == kNitrogen ? 3 : 2) - link->order;
    if (element == kCarbon && link->order == 2) {  // a protein's Schiff bases are conjugated, and so take a proton
      add(add(add(capped.find(own->name), kCarbon, 2, 1, at), kCarbon, 1, 1, beyond), kCarbon, 2, 2, beyond);
    } else if (element == kCarbon && is_acyl) {
      add(add(capped.find(own->name), kCarbon, 1, 1, at), kOxygen, 2, 0, beyond);
    } else {
      add(add(capped.find(own->name), element, link->order, room - 1, at), kCarbon, 1, 3, beyond);
    }
  }
  return capped;
}

}  // namespace molvolt
