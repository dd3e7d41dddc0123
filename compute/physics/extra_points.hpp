// Where an extra point lies, and how the force on it reaches the atoms that place it.
//
// With u and v for its two arms, water's fourth point lies at weight × (u + v) from the oxygen, as in OpenMM. A lone
// pair has Amber's frame (Stone and Alderton, Mol. Phys. 56:1047, 1985): with û and v̂ for the unit arms, z runs against
// û + v̂, x along v̂ - û, and y along z × x.
#pragma once

#include "compute/core/topology.hpp"

namespace molvolt {

// A UnitVector keeps the length that it was divided by, which its derivative needs.
struct UnitVector {
  double inverse_length;
  Vec3d along;

  MOLVOLT_HOST_DEVICE explicit UnitVector(const Vec3d& of)
      : inverse_length(1 / length(of)), along(of * inverse_length) {}

  // Turns a force on the unit vector's tip into one on the tip of the vector that it was made of.
  MOLVOLT_HOST_DEVICE Vec3d pass_on(const Vec3d& force) const {
    return (force - along * dot(force, along)) * inverse_length;
  }
};

// An ExtraPointFrame is an extra point's parent and arms, as they now lie.
class ExtraPointFrame {
 public:
  MOLVOLT_HOST_DEVICE ExtraPointFrame(const ExtraPoint& point, const Vec3d* positions)
      : point_(point), parent_(positions[point.parent]) {
    MOLVOLT_UNROLL
    for (int n = 0; n < 2; ++n) arms_[n] = (positions[point.arms[n][0]] + positions[point.arms[n][1]]) * 0.5 - parent_;
  }

  MOLVOLT_HOST_DEVICE Vec3d position() const {
    if (point_.weight != 0) return parent_ + (arms_[0] + arms_[1]) * point_.weight;
    const Axes axes(arms_);
    const Vec3d& at = point_.place;
    return parent_ + axes.x.along * at.x + cross(axes.z.along, axes.x.along) * at.y + axes.z.along * at.z;
  }

  // Calls push(atom, force) with each atom's share, by the chain rule.
  template <class Push>
  MOLVOLT_HOST_DEVICE void pass_on(const Vec3d& force, Push push) const {
    Vec3d on_arms[2]{force * point_.weight, force * point_.weight};
    if (point_.weight == 0) {
      const Axes axes(arms_);
      const Vec3d& at = point_.place;
      const Vec3d by_x = axes.x.pass_on(force * at.x + cross(force, axes.z.along) * at.y);
      const Vec3d by_z = axes.z.pass_on(force * at.z + cross(axes.x.along, force) * at.y);
      on_arms[0] = axes.u.pass_on(-by_z - by_x);
      on_arms[1] = axes.v.pass_on(by_x - by_z);
    }
    push(point_.parent, force - on_arms[0] - on_arms[1]);
    MOLVOLT_UNROLL
    for (int n = 0; n < 2; ++n) {
      const bool is_one_atom = point_.arms[n][0] == point_.arms[n][1];
      push(point_.arms[n][0], on_arms[n] * (is_one_atom ? 1 : 0.5));
      if (!is_one_atom) push(point_.arms[n][1], on_arms[n] * 0.5);
    }
  }

 private:
  struct Axes {
    UnitVector u, v, x, z;
    MOLVOLT_HOST_DEVICE explicit Axes(const Vec3d* arms)
        : u(arms[0]), v(arms[1]), x(v.along - u.along), z(-u.along - v.along) {}
  };

  const ExtraPoint& point_;
  Vec3d parent_, arms_[2];
};

}  // namespace molvolt
