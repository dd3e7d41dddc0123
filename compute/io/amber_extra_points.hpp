#pragma once

#include <span>
#include <string>
#include <vector>

#include "compute/core/topology.hpp"

// An Amber topology says only which atom an extra point is bonded to. Its place and its exclusions follow from rules
// that sander and pmemd apply as they start, and so they do here.
namespace molvolt {

// Finds the atoms that have no mass or a type that starts with EP, and gives each its frame. It needs the topology's
// bonds, and notes any point that the rules do not cover as unsupported. `types` are Amber's names, if the file has
// them.
void find_extra_points(Topology& topology, std::span<const std::string> types);

// An extra point has no angles or torsions, and takes its parent's exclusions and 1-4 pairs.
class ExtraPointOwners {
 public:
  explicit ExtraPointOwners(const Topology& topology);

  bool is_point(int atom) const { return masses_[atom] == 0; }
  std::vector<int> with_points(int atom) const;
  void share_exclusions(std::vector<std::vector<int>>& exclusions) const;  // it leaves them unsorted

 private:
  const std::vector<double>& masses_;
  const std::vector<ExtraPoint>& points_;  // in the order of their parents
};

}  // namespace molvolt
