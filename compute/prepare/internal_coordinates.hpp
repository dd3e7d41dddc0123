#pragma once

#include <span>
#include <vector>

#include "compute/topology/bonds.hpp"

namespace molvolt {

// InternalCoordinates let some atoms follow those that they are bonded to, keeping their bond lengths, angles and
// torsions.
class InternalCoordinates {
 public:
  // Records where each atom that is not `known` lies, unless no path of bonds leads to it from a known one.
  InternalCoordinates(const BondGraph& graph, std::span<const Vec3d> positions, std::vector<bool> known);

  std::size_t size() const { return internal_.size(); }
  void place(std::span<Vec3d> positions) const;  // moves the other atoms to fit the new positions of the known ones

 private:
  struct InternalCoordinate {
    int atom, parent, first, second;  // the last three define the axes; the parent stands in for one that is lacking
    Vec3d offset;                     // from the parent, in those axes
  };
  std::vector<InternalCoordinate> internal_;
};

}  // namespace molvolt
