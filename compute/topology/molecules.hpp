#pragma once

#include <functional>
#include <span>
#include <vector>

#include "compute/core/dynamics.hpp"
#include "compute/core/structure.hpp"

namespace molvolt {

// Molecules divide atoms into the pieces that their bonds hold together, and move each piece as a whole.
class Molecules {
 public:
  // Bonds to atoms beyond the count are ignored.
  Molecules(std::span<const ChemicalBond> bonds, Index atoms);
  explicit Molecules(const Topology& topology);

  Index count() const { return std::ssize(starts_) - 1; }
  std::span<const int> atoms_of(Index molecule) const {
    return std::span(atoms_).subspan(starts_[molecule], starts_[molecule + 1] - starts_[molecule]);
  }

  MoleculeRuns runs() const { return {atoms_, starts_}; }

  // Moves atoms to the images in which their bonds are shortest, if those are then no longer than `longest`.
  void make_whole(std::span<Vec3d> positions, const Cell& cell, double longest = INFINITY) const;
  // Moves the molecules whose first atoms pass the test to their images nearest the centre.
  void gather(std::span<Vec3d> positions, const Cell& cell, const Vec3d& centre,
              const std::function<bool(int)>& moves) const;

 private:
  std::vector<int> atoms_;      // by molecule; each comes after its parent
  std::vector<int> parents_;    // for each atom, one that it is bonded to, or itself
  std::vector<int> starts_{0};  // where each molecule begins in atoms_, and where the last ends
};

}  // namespace molvolt
