#include "compute/topology/molecules.hpp"

#include "compute/topology/residue_kinds.hpp"

namespace molvolt {

Molecules::Molecules(const Topology& topology) : parents_(topology.atom_count(), -1) {
  std::vector<std::vector<int>> bonded(topology.atom_count());
  for (const Bond& bond : topology.bonds) {
    bonded[bond.atom[0]].push_back(bond.atom[1]);
    bonded[bond.atom[1]].push_back(bond.atom[0]);
  }
  for (int seed = 0; seed < topology.atom_count(); ++seed) {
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

void Molecules::make_whole(std::span<Vec3d> positions, const Cell& cell) const {
  for (const int atom : atoms_) positions[atom] -= cell.home_of(positions[atom] - positions[parents_[atom]]);
}

void Molecules::spread(std::span<Vec3d> positions, double factor) const {
  for (Index m = 0; m < count(); ++m) {
    Vec3d sum;
    for (const int atom : atoms_of(m)) sum += positions[atom];
    const Vec3d shift = sum * ((factor - 1) / static_cast<double>(atoms_of(m).size()));
    for (const int atom : atoms_of(m)) positions[atom] += shift;
  }
}

void Molecules::gather(std::span<Vec3d> positions, Index first, const Cell& cell, const Vec3d& centre) const {
  for (Index m = 0; m < count(); ++m) {
    if (atoms_of(m)[0] < first) continue;
    const Vec3d offset = positions[atoms_of(m)[0]] - centre;
    const Vec3d shift = nearest_image(cell, offset) - offset;
    for (const int atom : atoms_of(m)) positions[atom] += shift;
  }
}

Index count_solvent(const Structure& structure) {
  const std::vector<ResidueKind> kinds = residue_kinds(structure);
  Index first = structure.charged();
  for (; first > 0; --first) {
    const Atom& atom = structure.atoms[first - 1];
    const ResidueKind kind = kinds[atom.residue];
    if (kind != ResidueKind::water && (kind != ResidueKind::ion || std::abs(atom.charge) > 1.01)) break;
  }
  return structure.charged() - first;
}

}  // namespace molvolt
