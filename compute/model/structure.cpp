#include "compute/model/structure.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace molvolt {

Vec3d centroid(std::span<const Vec3d> positions) {
  Vec3d sum;
  for (const Vec3d& position : positions) sum += position;
  return sum * (1 / static_cast<double>(positions.size()));
}

Box bounding_box(std::span<const Vec3d> positions) {
  Box box{positions.front(), positions.front()};
  for (const Vec3d& position : positions) {
    for (int axis = 0; axis < 3; ++axis) {
      box.low[axis] = std::min(box.low[axis], position[axis]);
      box.high[axis] = std::max(box.high[axis], position[axis]);
    }
  }
  return box;
}

double net_charge(const Structure& structure) {
  double sum = 0;
  for (const Atom& atom : structure.atoms) sum += atom.charge;
  return sum;
}

Vec3d dipole(const Structure& structure) {
  Vec3d sum;
  for (std::size_t i = 0; i < structure.atoms.size(); ++i) sum += structure.positions[i] * structure.atoms[i].charge;
  return sum;
}

std::string describe_atom(const Structure& structure, Index atom) {
  const Residue& residue = structure.residues[structure.atoms[atom].residue];
  return fmt::format("atom {} ({} of {} {}{})", atom + 1, structure.atoms[atom].name, residue.name, residue.chain,
                     residue.number);
}

}  // namespace molvolt
