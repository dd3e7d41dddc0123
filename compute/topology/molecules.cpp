#include "compute/topology/molecules.hpp"

#include "compute/topology/bonds.hpp"

namespace molvolt {

Molecules::Molecules(const Topology& topology) : Molecules(bonds_in(topology), topology.atom_count()) {}

Molecules::Molecules(std::span<const ChemicalBond> bonds, Index atoms) : parents_(atoms, -1) {
  std::vector<std::vector<int>> bonded(atoms);
  for (const auto& [i, j, order] : bonds) {
    if (std::max(i, j) >= atoms) continue;
    bonded[i].push_back(j);
    bonded[j].push_back(i);
  }
  for (int seed = 0; seed < atoms; ++seed) {
    if (parents_[seed] >= 0) continue;
    atoms_.push_back(parents_[seed] = seed);
    for (std::size_t n = starts_.back(); n < atoms_.size(); ++n) {
      for (const int other : bonded[atoms_[n]]) {
        if (parents_[other] >= 0) continue;
        parents_[other] = atoms_[n];
        atoms_.push_back(other);
      }
    }
    starts_.push_back(static_cast<int>(atoms_.size()));
  }
}

void Molecules::make_whole(std::span<Vec3d> positions, const Cell& cell, double longest) const {
  std::vector<Vec3d> homes(parents_.size());  // what each atom was moved by
  for (const int atom : atoms_) {
    const Vec3d bond = positions[atom] - positions[parents_[atom]], home = cell.home_of(bond);
    positions[atom] -= homes[atom] = length(bond - home) <= longest ? home : homes[parents_[atom]];
  }
}

void Molecules::gather(std::span<Vec3d> positions, const Cell& cell, const Vec3d& centre,
                       const std::function<bool(int)>& moves) const {
  for (Index m = 0; m < count(); ++m) {
    if (!moves(atoms_of(m)[0])) continue;
    const Vec3d offset = positions[atoms_of(m)[0]] - centre;
    const Vec3d shift = nearest_image(cell, offset) - offset;
    for (const int atom : atoms_of(m)) positions[atom] += shift;
  }
}

}  // namespace molvolt
