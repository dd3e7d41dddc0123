#include "compute/topology/bonds.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include "compute/core/elements.hpp"
#include "compute/topology/cell_list.hpp"

namespace molvolt {

std::vector<ChemicalBond> bonds_by_distance(std::span<const Atom> atoms, std::span<const Vec3d> positions) {
  constexpr double kSlack = 0.4;    // Å over the sum of the covalent radii
  constexpr double kLongest = 2.8;  // Å
  std::vector<ChemicalBond> bonds;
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

std::vector<ChemicalBond> bonds_in(const Topology& topology) {
  std::vector<ChemicalBond> bonds;
  bonds.reserve(topology.bonds.size());
  for (const Bond& bond : topology.bonds) bonds.push_back({bond.atom[0], bond.atom[1]});
  return bonds;
}

std::vector<ChemicalBond> find_bonds(const Structure& structure) {
  std::vector<ChemicalBond> bonds = structure.bonds;
  if (bonds.empty() && !structure.topology) return bonds_by_distance(structure.atoms, structure.positions);
  if (bonds.empty()) bonds = bonds_in(*structure.topology);
  std::erase_if(bonds, [&](const ChemicalBond& bond) {  // rigid water has a bond between its hydrogens
    return structure.atoms[bond.first].element == kHydrogen && structure.atoms[bond.second].element == kHydrogen;
  });
  return bonds;
}

std::vector<ChemicalBond> bonds_among(std::span<const ChemicalBond> bonds, std::span<const int> sources) {
  if (bonds.empty() || sources.empty()) return {};
  std::vector<int> new_indices(std::ranges::max(sources) + 1, -1);
  for (int n = 0; n < std::ssize(sources); ++n)
    if (sources[n] >= 0) new_indices[sources[n]] = n;
  const auto new_index = [&](int atom) { return atom < std::ssize(new_indices) ? new_indices[atom] : -1; };
  std::vector<ChemicalBond> kept;
  for (const auto& [i, j, order] : bonds)
    if (new_index(i) >= 0 && new_index(j) >= 0) kept.push_back({new_index(i), new_index(j), order});
  return kept;
}

void copy_orders(std::span<const ChemicalBond> from, std::span<ChemicalBond> to) {
  std::map<std::pair<int, int>, BondOrder> orders;
  for (const auto& [i, j, order] : from)
    if (order != BondOrder::unknown) orders.try_emplace(std::minmax(i, j), order);
  if (orders.empty()) return;
  for (auto& [i, j, order] : to) {
    const auto found = orders.find(std::minmax(i, j));
    if (order == BondOrder::unknown && found != orders.end()) order = found->second;
  }
}

BondGraph graph_of(std::span<const ChemicalBond> bonds, std::size_t atoms) {
  BondGraph graph(atoms);
  for (const auto& [i, j, order] : bonds) {
    graph[i].push_back(j);
    graph[j].push_back(i);
  }
  return graph;
}

}  // namespace molvolt
