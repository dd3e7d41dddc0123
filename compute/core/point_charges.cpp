#include "compute/core/point_charges.hpp"

namespace molvolt {

std::vector<PointCharge> charges_from(const Vec3d& centre, const Structure& structure,
                                      std::span<const Vec3d> positions) {
  std::vector<PointCharge> charges(structure.atoms.size());
  for (std::size_t i = 0; i < charges.size(); ++i)
    charges[i] = point_charge(positions[i] - centre, structure.atoms[i].charge);
  return charges;
}

double total_charge(std::span<const PointCharge> atoms) {
  double sum = 0;
  for (const PointCharge& atom : atoms) sum += atom.charge;
  return sum;
}

Structure posed(Structure structure, std::span<const PointCharge> atoms, const Vec3d& centre,
                const std::optional<Cell>& cell) {
  if (cell) structure.cell = cell;
  for (std::size_t i = 0; i < atoms.size(); ++i) structure.positions[i] = centre + atoms[i].position().as<double>();
  structure.velocities.clear();
  structure.frames.reset();
  structure.frame_count = 1;
  return structure;
}

}  // namespace molvolt
