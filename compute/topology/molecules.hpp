#pragma once

#include <span>
#include <vector>

#include "compute/core/structure.hpp"

namespace molvolt {

// Molecules divide a topology's atoms into the pieces that its bonds hold together, and move each piece as a whole.
class Molecules {
 public:
  explicit Molecules(const Topology& topology);

  Index count() const { return std::ssize(starts_) - 1; }

  // Moves atoms to the images in which their bonds are shortest.
  void make_whole(std::span<Vec3d> positions, const Cell& cell) const;
  // Moves each molecule as one, so that its centre is `factor` times as far from the origin.
  void spread(std::span<Vec3d> positions, double factor) const;
  // Moves the molecules from atom `first` on to their images nearest the centre.
  void gather(std::span<Vec3d> positions, Index first, const Cell& cell, const Vec3d& centre) const;

 private:
  std::span<const int> atoms_of(Index molecule) const {
    return std::span(atoms_).subspan(starts_[molecule], starts_[molecule + 1] - starts_[molecule]);
  }

  std::vector<int> atoms_;      // by molecule; each comes after its parent
  std::vector<int> parents_;    // for each atom, one that it is bonded to, or itself
  std::vector<int> starts_{0};  // where each molecule begins in atoms_, and where the last ends
};

// Counts the atoms of the waters and singly charged ions that stand last among the atoms with charges.
Index count_solvent(const Structure& structure);

}  // namespace molvolt
