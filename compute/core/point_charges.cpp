#include "compute/core/point_charges.hpp"

#include "compute/core/units.hpp"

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

std::optional<CentredDipole> centred_dipole(std::span<const PointCharge> atoms) {
  std::vector<Vec3d> positions;
  for (const PointCharge& atom : atoms)
    if (atom.charge != 0) positions.push_back(atom.position().as<double>());
  if (positions.empty()) return std::nullopt;
  const Vec3d centre = centroid(positions);
  Vec3d moment;
  for (const PointCharge& atom : atoms) moment += (atom.position().as<double>() - centre) * atom.charge;
  if (length(moment) == 0) return std::nullopt;
  const Box box = bounding_box(positions);
  return CentredDipole{centre, moment, length(moment) * kDebyePerChargeLength, length(box.high - box.low)};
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
