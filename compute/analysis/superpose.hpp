#pragma once

#include <array>
#include <span>
#include <vector>

#include "compute/model/structure.hpp"

namespace molvolt {

struct Motion {
  std::array<Vec3d, 3> rotation{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};  // by rows
  Vec3d shift;

  Vec3d operator()(const Vec3d& p) const {
    return Vec3d{dot(rotation[0], p), dot(rotation[1], p), dot(rotation[2], p)} + shift;
  }
};

// The rigid motion that takes `from` nearest to `to`, by least squares. Fewer than three points are only shifted.
Motion fit(std::span<const Vec3d> from, std::span<const Vec3d> to);

double fitted_rmsd(std::span<const Vec3d> from, std::span<const Vec3d> to);  // 0 for no points

struct Superposition {
  std::vector<AtomPair> pairs;  // of the fixed and the moving structure, less the outliers
  Index aligned = 0;            // pairs before those were dropped
  Motion motion;
  double rmsd = 0;
};

// Pairs Cα and C4' atoms by aligning the sequences, or else all heavy atoms by their names. Only the fixed atoms that
// are flagged take part. Throws if fewer than three pairs are found.
Superposition superpose(const Structure& fixed, const std::vector<bool>& flags, const Structure& moving);

}  // namespace molvolt
