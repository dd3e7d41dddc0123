#pragma once

#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "compute/core/structure.hpp"
#include "compute/core/sum_job.hpp"

namespace molvolt {

// Atoms are a structure's atoms at one moment, on the host. An atom that is left out of the field has no charge.
using Atoms = std::shared_ptr<const std::vector<PointCharge>>;

// Radii are those that a solver gives a structure's atoms, in Å.
using Radii = std::shared_ptr<const std::vector<float>>;

// A pose says where a structure's atoms are: at one of its frames, or where a run from that frame has taken them.
struct Pose {
  Index frame = 0;
  Atoms atoms;               // null for the frame's own
  std::optional<Cell> cell;  // the periodic box that goes with `atoms`, if they have one
  bool operator==(const Pose&) const = default;
};

// The structure's atoms at these positions, measured from a point or from their centre.
std::vector<PointCharge> charges_from(const Vec3d& centre, const Structure& structure,
                                      std::span<const Vec3d> positions);
inline std::vector<PointCharge> centred_charges(const Structure& structure, std::span<const Vec3d> positions) {
  return charges_from(centre_of(structure, positions), structure, positions);
}
inline std::vector<PointCharge> centred_charges(const Structure& structure) {
  return centred_charges(structure, structure.positions);
}

double total_charge(std::span<const PointCharge> atoms);

// A CentredDipole is the dipole moment of the atoms that have a charge, taken about their centroid.
struct CentredDipole {
  Vec3d centre, moment;  // the moment is in e Å, and points from negative to positive
  double debye;          // the moment's size
  double extent;         // the diagonal of those atoms' bounding box
};
std::optional<CentredDipole> centred_dipole(std::span<const PointCharge> atoms);  // nothing if it is zero

// The structure with one frame, and its atoms at these places from `centre`.
Structure posed(Structure structure, std::span<const PointCharge> atoms, const Vec3d& centre,
                const std::optional<Cell>& cell = std::nullopt);

}  // namespace molvolt
