#pragma once

#include <span>
#include <vector>

#include "compute/topology/bonds.hpp"

namespace molvolt {

// Atoms that follow those they are bonded to, keeping their bond lengths, angles and torsions.
class InternalCoordinates {
 public:
  // The atoms that are not `known` ride, unless no bonds lead to them.
  InternalCoordinates(const BondGraph& graph, std::span<const Vec3d> positions, std::vector<bool> known);

  std::size_t size() const { return internal_.size(); }
  void carry(std::span<Vec3d> positions) const;  // from the new positions of the known atoms

 private:
  struct InternalCoordinate {
    int atom, parent, first, second;  // where a reference is lacking, the parent stands in
    Vec3d offset;
  };
  std::vector<InternalCoordinate> internal_;
};

}  // namespace molvolt
