#pragma once

#include <span>
#include <vector>

#include "compute/analysis/request.hpp"
#include "compute/analysis/secondary_structure.hpp"
#include "compute/core/sum_job.hpp"

namespace molvolt {

// A Cartoon meshes a molecule's backbone: ribbons for helices, arrows for strands, a tube for the rest, and a plate for
// each base.
class Cartoon {
 public:
  Cartoon(const Structure& structure, const Mask& drawn);

  // Each vertex names its residue's Cα or C4'. Those of a base name the atom that joins it to its sugar.
  SurfaceMesh mesh(std::span<const PointCharge> atoms) const;

  // A Knot is one residue's point on the backbone's spline.
  struct Knot {
    int atom;
    int side = -1, side_from = -1;  // the ribbon lies along the line between these two, if there are such
    std::vector<int> base;          // a nucleotide's ring atoms in turn, from the one on its sugar
    Fold fold = Fold::coil;
    bool nucleic = false;
  };
  const std::vector<std::vector<Knot>>& chains() const { return chains_; }

 private:
  std::vector<std::vector<Knot>> chains_;  // unbroken, and of two knots or more
};

}  // namespace molvolt
