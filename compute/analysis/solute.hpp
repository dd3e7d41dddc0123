#pragma once

#include <span>
#include <vector>

#include "compute/core/box.hpp"
#include "compute/core/mask.hpp"
#include "compute/core/sum_job.hpp"

namespace molvolt {

// A Solute is some of a structure's atoms, as a molecule of their own in the solvent.
struct Solute {
  std::vector<PointCharge> atoms;
  std::vector<float> radii;
  std::vector<int> sources;  // each atom's index in the structure

  Solute() = default;
  // Atoms with neither a charge nor a radius are left out.
  Solute(std::span<const PointCharge> all, std::span<const float> all_radii, const Mask& mask);

  int size() const { return static_cast<int>(atoms.size()); }
  void append(const Solute& other);
  Box box() const;  // of its spheres
  std::vector<Vec3f> positions() const;
  bool has_same_atoms(const Solute& other) const;  // whatever their sources
};

}  // namespace molvolt
