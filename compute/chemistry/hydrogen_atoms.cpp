#include "compute/chemistry/hydrogen_atoms.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <set>
#include <utility>

#include "compute/core/axes.hpp"
#include "compute/core/elements.hpp"

namespace molvolt {
namespace {

// `arms` point from the parent to its neighbours so far, and `beyond` from the first of those to one of its others.
Vec3d next_direction(const std::vector<Vec3d>& arms, const Vec3d& beyond, bool is_planar, bool is_linear) {
  if (arms.empty()) return {1, 0, 0};
  if (arms.size() == 1) {
    const double cosine = is_linear ? -1 : is_planar ? -0.5 : -1.0 / 3;
    return Axes(arms[0], beyond).to_world({cosine, -std::sqrt(1 - cosine * cosine), 0});
  }
  if (arms.size() == 2)
    return Axes(arms[0] + arms[1], arms[0] - arms[1])
        .to_world(is_planar ? Vec3d{-1, 0, 0} : unit({-1, 0, std::sqrt(2.0)}));
  const Vec3d normal = unit(cross(arms[1] - arms[0], arms[2] - arms[0]));
  return dot(normal, arms[0]) > 0 ? -normal : normal;
}

double length_to_hydrogen(std::uint8_t element) {
  return element == kCarbon     ? 1.09
         : element == kNitrogen ? 1.01
         : element == kOxygen   ? 0.96
                                : covalent_radius(element) + 0.3;
}

}  // namespace

std::vector<bool> planar_atoms(const Compound& compound) {
  const auto around = compound.neighbours();
  std::vector<bool> has_pi_bond(compound.atoms.size());
  for (const Compound::Bond& bond : compound.bonds)
    for (const int end : {bond.first, bond.second})
      if (bond.order > 1 && compound.atoms[end].element < 10) has_pi_bond[end] = true;
  std::vector<bool> flags = has_pi_bond;
  for (int n = 0; n < compound.size(); ++n) {
    const Compound::Atom& atom = compound.atoms[n];
    const bool is_conjugated = std::ranges::any_of(around[n], [&](const auto& next) { return has_pi_bond[next.atom]; });
    if (((atom.element == kNitrogen && is_conjugated) || atom.element == kBoron) && compound.valence(n) <= 3)
      flags[n] = true;
  }
  return flags;
}

void add_hydrogen_atoms(Compound& compound) {
  const auto around = compound.neighbours();
  const std::vector<bool> is_planar = planar_atoms(compound);
  std::set<std::string> names;
  for (const Compound::Atom& atom : compound.atoms) names.insert(atom.name);
  int serial = 0;
  for (int parent = 0; parent < std::ssize(around); ++parent) {
    const Compound::Atom heavy = compound.atoms[parent];
    std::vector<Vec3d> arms;
    Vec3d beyond;
    int pi_bonds = 0;
    for (const auto& [other, bond] : around[parent]) {
      arms.push_back(unit(compound.atoms[other].position - heavy.position));
      pi_bonds += compound.bonds[bond].order - 1;
      for (const Compound::Neighbour& far : around[other])
        if (far.atom != parent) beyond = compound.atoms[far.atom].position - compound.atoms[other].position;
    }
    const std::string label =
        heavy.name.substr(std::min(heavy.name.size(), std::strlen(element_symbol(heavy.element))));
    for (int n = 0; n < heavy.hydrogens; ++n) {
      std::string name = (heavy.element == kCarbon || label.empty() ? "H" : "H" + heavy.name.substr(0, 1)) + label;
      if (heavy.hydrogens > 1) name += std::to_string(n + 1);
      while (name.size() > 4 || !names.insert(name).second) name = "H" + std::to_string(++serial);
      arms.push_back(next_direction(arms, beyond, is_planar[parent], pi_bonds > 1 && heavy.element < 10));
      compound.bonds.push_back({parent, compound.size()});
      compound.atoms.push_back(
          {name, kHydrogen, 0, 0, 0, heavy.position + arms.back() * length_to_hydrogen(heavy.element)});
    }
    compound.atoms[parent].hydrogens = 0;
  }
}

}  // namespace molvolt
