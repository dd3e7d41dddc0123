#pragma once

#include <optional>

#include "compute/prepare/draft.hpp"

namespace molvolt {

// A Placement works out where a missing atom goes, from the placed atoms around its parent, the atom that it is bonded
// to. It uses the force field's bond length, and the template's angles and handedness.
class Placement {
 public:
  Placement(const Draft& draft, int atom, int parent);

  // The only placed neighbour of the parent, if the atom can turn about the bond to it; else -1.
  int pivot() const { return pivot_; }
  Vec3d position(double torsion) const;  // the torsion, in radians, matters only with a pivot

 private:
  void turn_about(const Draft& draft, int atom, int parent, int neighbour);

  Vec3d origin_, along_, first_, second_;  // the position is origin + length (along + first cos φ + second sin φ)
  double length_;
  int pivot_ = -1;
};

}  // namespace molvolt
