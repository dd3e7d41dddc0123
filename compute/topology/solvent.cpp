#include "compute/topology/solvent.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <numbers>

#include "compute/core/elements.hpp"
#include "compute/topology/residue_kinds.hpp"

namespace molvolt {
namespace {

Index water_atoms(const Structure& structure) {
  const std::vector<ResidueKind> kinds = residue_kinds(structure);
  return std::ranges::count_if(structure.atoms,
                               [&](const Atom& atom) { return kinds[atom.residue] == ResidueKind::water; });
}

}  // namespace

std::vector<bool> water_and_salt(const Structure& structure) {
  constexpr std::array<std::uint8_t, 9> kSingleCharges{3, 9, 11, 17, 19, 35, 37, 53, 55};  // alkali metals and halogens
  const std::vector<ResidueKind> kinds = residue_kinds(structure);
  std::vector<bool> flags(structure.charged());
  for (std::size_t i = 0; i < flags.size(); ++i) {
    const Atom& atom = structure.atoms[i];
    const bool is_single =
        structure.has_charges ? std::abs(atom.charge) <= 1.01 : std::ranges::count(kSingleCharges, atom.element) > 0;
    flags[i] = kinds[atom.residue] == ResidueKind::water || (kinds[atom.residue] == ResidueKind::ion && is_single);
  }
  return flags;
}

void mark_solvent(Structure& structure) {
  const std::vector<bool> flags = water_and_salt(structure);
  structure.solvent = 0;
  bool is_last = true;
  for (Index i = std::ssize(flags) - 1; i >= 0; --i) {
    is_last = is_last && flags[i];
    structure.atoms[i].is_solvent = structure.keeps_first_rules ? is_last : flags[i];
    if (!structure.atoms[i].is_solvent) continue;
    ++structure.solvent;
    if (!is_last) structure.needs_later_rules = true;
  }
}

bool has_water(const Structure& structure) { return water_atoms(structure) > 0; }

// Water has 0.1 atoms in a cubic Å. The waters that a crystal shows are a few percent of that.
bool is_full_of_water(const Structure& structure, const Cell& cell) {
  return static_cast<double>(water_atoms(structure)) > 0.02 * cell.volume();
}

Index make_water_rigid(Structure& structure) {
  constexpr double kUsualAngle = 104.52 * std::numbers::pi / 180;  // TIP3P's
  if (!structure.topology) return 0;
  Topology& topology = *structure.topology;
  const std::vector<ResidueKind> kinds = residue_kinds(structure);
  const auto is_water = [&](int atom) { return kinds[structure.atoms[atom].residue] == ResidueKind::water; };
  const auto is_hydrogen = [&](int atom) { return structure.atoms[atom].element == kHydrogen; };

  struct Water {
    std::vector<Bond*> to_oxygen;
    Bond* across = nullptr;
    double angle = kUsualAngle;
  };
  std::map<int, Water> waters;  // by residue
  for (Bond& bond : topology.bonds) {
    const auto [i, j] = bond.atom;
    if (!is_water(i) || structure.atoms[i].residue != structure.atoms[j].residue || !(is_hydrogen(i) || is_hydrogen(j)))
      continue;
    Water& water = waters[structure.atoms[i].residue];
    is_hydrogen(i) && is_hydrogen(j) ? void(water.across = &bond) : water.to_oxygen.push_back(&bond);
  }
  for (const Angle& angle : topology.angles)
    if (is_water(angle.atom[1]) && !is_hydrogen(angle.atom[1]) && is_hydrogen(angle.atom[0]) &&
        is_hydrogen(angle.atom[2]))
      waters[structure.atoms[angle.atom[1]].residue].angle = angle.radians;

  Index changed = 0;
  std::vector<Bond> added;
  for (auto& [residue, water] : waters) {
    if (water.to_oxygen.size() != 2) continue;
    Bond &first = *water.to_oxygen[0], &second = *water.to_oxygen[1];
    if (first.to_hydrogen && second.to_hydrogen && water.across != nullptr && water.across->to_hydrogen) continue;
    ++changed;
    first.to_hydrogen = second.to_hydrogen = true;
    if (water.across != nullptr) {
      water.across->to_hydrogen = true;
      continue;
    }
    const auto hydrogen_of = [&](const Bond& bond) { return bond.atom[is_hydrogen(bond.atom[0]) ? 0 : 1]; };
    const double a = first.length, b = second.length;
    added.push_back({{hydrogen_of(first), hydrogen_of(second)},
                     0,
                     std::sqrt(a * a + b * b - 2 * a * b * std::cos(water.angle)),
                     true});
  }
  std::ranges::copy(added, std::back_inserter(topology.bonds));
  return changed;
}

}  // namespace molvolt
