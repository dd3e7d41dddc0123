#include "compute/topology/bonds.hpp"

#include <algorithm>

#include "compute/core/elements.hpp"
#include "compute/topology/cell_list.hpp"

namespace molvolt {

std::vector<AtomPair> bonds_by_distance(std::span<const Atom> atoms, std::span<const Vec3d> positions) {
  constexpr double kSlack = 0.4;    // Å over the sum of the covalent radii
  constexpr double kLongest = 2.8;  // Å
  std::vector<AtomPair> bonds;
  std::vector<double> radii(atoms.size());
  double largest = 0;
  CellList cells(4);
  for (int i = 0; i < std::ssize(atoms); ++i) {
    if (is_metal(atoms[i].element)) continue;
    largest = std::max(largest, radii[i] = covalent_radius(atoms[i].element));
    cells.around(positions[i], std::min(kLongest, radii[i] + largest + kSlack), [&](int j) {
      const double reach = radii[i] + radii[j] + kSlack;
      const Vec3d d = positions[i] - positions[j];
      if (dot(d, d) < reach * reach && dot(d, d) > kSlack * kSlack &&
          (atoms[i].element != kHydrogen || atoms[j].element != kHydrogen))
        bonds.push_back({j, i});
    });
    cells.insert(i, positions[i]);
  }
  return bonds;
}

std::vector<AtomPair> find_bonds(const Structure& structure) {
  std::vector<AtomPair> bonds = structure.bonds;
  if (bonds.empty() && !structure.topology) return bonds_by_distance(structure.atoms, structure.positions);
  if (bonds.empty())
    for (const Bond& bond : structure.topology->bonds) bonds.push_back({bond.atom[0], bond.atom[1]});
  std::erase_if(bonds, [&](const AtomPair& bond) {  // rigid water has a bond between its hydrogens
    return structure.atoms[bond[0]].element == kHydrogen && structure.atoms[bond[1]].element == kHydrogen;
  });
  return bonds;
}

BondGraph graph_of(std::span<const AtomPair> bonds, std::size_t atoms) {
  BondGraph graph(atoms);
  for (const auto& [i, j] : bonds) {
    graph[i].push_back(j);
    graph[j].push_back(i);
  }
  return graph;
}

}  // namespace molvolt
