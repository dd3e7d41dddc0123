// The grid that the Poisson–Boltzmann equation is solved on, and the arrays over it.
#pragma once

#include <cstdint>

#include "compute/core/vec3.hpp"
#include "compute/ops/atomics.hpp"

namespace molvolt {

using Node = Vec3<int>;

// A PbAxis places the nodes along one axis. Each node has a cell, which ends halfway to its neighbours.
struct PbAxis {
  const float* at;
  const float* faces;  // cell n lies between faces n and n + 1
  int count;

  MOLVOLT_HOST_DEVICE float width(int n) const { return faces[n + 1] - faces[n]; }
  MOLVOLT_HOST_DEVICE float step(int n) const { return at[n + 1] - at[n]; }
  MOLVOLT_HOST_DEVICE int first_beyond(float x) const { return count_up_to(at, count, x); }
  MOLVOLT_HOST_DEVICE int cell_of(float x) const { return count_up_to(faces + 1, count - 1, x); }

 private:
  MOLVOLT_HOST_DEVICE static int count_up_to(const float* sorted, int size, float x) {
    int low = 0;
    while (size > low) {
      const int middle = (low + size) / 2;
      if (sorted[middle] <= x) {
        low = middle + 1;
      } else {
        size = middle;
      }
    }
    return low;
  }
};

// A PbLayout says where each node's values lie: z fastest, in rows that are padded to whole SIMD vectors. Every array
// also has a plane of zeros before and after it. So a stencil needs no test for the grid's sides, where the
// conductances are 0.
struct PbLayout {
  static constexpr int kRowMultiple = 16;

  Vec3<int> shape;

  MOLVOLT_HOST_DEVICE int pitch() const { return (shape.z + kRowMultiple - 1) & -kRowMultiple; }
  MOLVOLT_HOST_DEVICE Index plane() const { return Index{shape.y} * pitch(); }
  MOLVOLT_HOST_DEVICE Index size() const { return shape.x * plane(); }
  MOLVOLT_HOST_DEVICE Index stride(int axis) const { return axis == 0 ? plane() : axis == 1 ? pitch() : 1; }
  MOLVOLT_HOST_DEVICE Index offset(const Node& node) const {
    return (Index{node.x} * shape.y + node.y) * pitch() + node.z;
  }
};

// A PbGrid is regular over the molecule, and its cells widen from there into the far field.
struct PbGrid : PbLayout {
  Vec3<PbAxis> axes;

  MOLVOLT_HOST_DEVICE Vec3f point(const Node& node) const {
    return {axes.x.at[node.x], axes.y.at[node.y], axes.z.at[node.z]};
  }
  MOLVOLT_HOST_DEVICE Vec3f widths(const Node& node) const {
    return {axes.x.width(node.x), axes.y.width(node.y), axes.z.width(node.z)};
  }
  MOLVOLT_HOST_DEVICE Node cell_of(const Vec3f& point) const {
    return {axes.x.cell_of(point.x), axes.y.cell_of(point.y), axes.z.cell_of(point.z)};
  }
};

// What a node lies in. A cavity is water that the molecule encloses.
enum NodeRegion : std::uint8_t { kSolventRegion, kMoleculeRegion, kCavityRegion, kLipidRegion };

// A Coefficient is a number from 0 to 2³² in 16 bits: 6 of a float's exponent, and 10 of its fraction. The sweeps are
// limited by memory, and the rounding, of 5e-4 at most, is far below the grid's own error.
using Coefficient = std::uint16_t;
constexpr int kCoefficientShift = 13;
constexpr float kCoefficientScale = 0x1p95F;

MOLVOLT_HOST_DEVICE float unpacked(unsigned coefficient) {
  return float_of(coefficient << kCoefficientShift) * kCoefficientScale;
}

MOLVOLT_HOST_DEVICE Coefficient packed(float value) {
  if (value < 0x1p-31F) return 0;
  const unsigned bits = bits_of(min_of(value, 0x1p32F) * (1 / kCoefficientScale));
  return static_cast<Coefficient>((bits + (1U << (kCoefficientShift - 1))) >> kCoefficientShift);
}

// A PbLevel is a linear system on one level of the multigrid hierarchy. physics/pb_stencil.inc has its equation.
struct PbLevel : PbLayout {
  Vec3<Coefficient*> conductances;  // from each node to the next along an axis
  Coefficient* screening;
  float *sources, *values;
};

// A Coarsening says how a level's nodes merge into the next one's along an axis: in pairs, or not at all where they
// are wide already.
struct Coarsening {
  const int* parents;
  const int* first_children;  // and then the finer level's count
  const float* scales;        // of a conductance that leaves a parent: the fine step over the coarse
};

// A LevelPair is two neighbouring levels.
struct LevelPair {
  PbLevel fine, coarse;
  Vec3<Coarsening> axes;

  MOLVOLT_HOST_DEVICE Node first_child(const Node& node) const {
    return {axes.x.first_children[node.x], axes.y.first_children[node.y], axes.z.first_children[node.z]};
  }

  template <class Visit>
  MOLVOLT_HOST_DEVICE void for_children(const Node& node, Visit visit) const {
    const Node first = first_child(node), end = first_child(node + Node{1, 1, 1});
    for (int i = first.x; i < end.x; ++i)
      for (int j = first.y; j < end.y; ++j)
        for (int k = first.z; k < end.z; ++k) visit(Node{i, j, k});
  }
};

}  // namespace molvolt
