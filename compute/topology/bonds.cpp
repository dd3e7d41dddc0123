#include "compute/topology/bonds.hpp"

#include <algorithm>
#include <cmath>
#include <unordered_map>

#include "compute/model/elements.hpp"

namespace molvolt {
namespace {

constexpr double kSlack = 0.4;     // Å over the sum of the covalent radii
constexpr double kCellSize = 2.8;  // Å; the longest bond between non-metals that is looked for
// More atoms than this in a cell are no molecule. Leaving them unbonded keeps the search linear.
constexpr std::size_t kMaxPerCell = 32;

Index cell_key(const Vec3<Index>& cell) {
  constexpr Index kSpan = 1 << 20;  // more cells than the largest coordinates can reach
  return (cell.x * kSpan + cell.y) * kSpan + cell.z;
}

bool both_hydrogen(const Structure& structure, int i, int j) {
  return structure.atoms[i].element == 1 && structure.atoms[j].element == 1;
}

bool within_bond_length(const Structure& structure, int i, int j) {
  const double reach =
      covalent_radius(structure.atoms[i].element) + covalent_radius(structure.atoms[j].element) + kSlack;
  const double distance = length(structure.positions[i] - structure.positions[j]);
  return distance > kSlack && distance < reach && !both_hydrogen(structure, i, j);
}

std::vector<AtomPair> bonds_by_distance(const Structure& structure) {
  std::vector<AtomPair> bonds;
  std::unordered_map<Index, std::vector<int>> cells;
  for (int i = 0; i < std::ssize(structure.atoms); ++i) {
    if (is_metal(structure.atoms[i].element)) continue;
    Vec3<Index> cell;
    for (int axis = 0; axis < 3; ++axis)
      cell[axis] = static_cast<Index>(std::floor(structure.positions[i][axis] / kCellSize));
    for (Index n = 0; n < 27; ++n) {
      const auto near = cells.find(cell_key(cell + Vec3<Index>{n / 9 - 1, n / 3 % 3 - 1, n % 3 - 1}));
      if (near == cells.end()) continue;
      for (const int j : near->second)
        if (within_bond_length(structure, i, j)) bonds.push_back({j, i});
    }
    if (std::vector<int>& own = cells[cell_key(cell)]; own.size() < kMaxPerCell) own.push_back(i);
  }
  return bonds;
}

}  // namespace

std::vector<AtomPair> find_bonds(const Structure& structure) {
  if (!structure.topology) return bonds_by_distance(structure);
  std::vector<AtomPair> bonds;
  for (const Bond& bond : structure.topology->bonds)  // rigid water has a bond between its hydrogens
    if (!both_hydrogen(structure, bond.atom[0], bond.atom[1])) bonds.push_back({bond.atom[0], bond.atom[1]});
  return bonds;
}

}  // namespace molvolt
