#pragma once

#include <array>
#include <span>
#include <vector>

#include "compute/core/structure.hpp"
#include "compute/topology/rigid_fit.hpp"

namespace molvolt {

// A Superposition is the rigid motion that lays one structure on another, with the pairs of atoms that it was fitted
// to.
struct Superposition {
  std::vector<AtomPair> pairs;  // of the fixed and the moving structure, less the outliers
  Index aligned = 0;            // the number of pairs before the outliers were dropped
  Transform motion;
  double rmsd = 0;
};

// Pairs Cα and C4' atoms by aligning the sequences, or else all heavy atoms by their names. Only the fixed atoms that
// are flagged take part. Throws if fewer than three pairs are found.
Superposition superpose(const Structure& fixed, const std::vector<bool>& flags, const Structure& moving);

}  // namespace molvolt
