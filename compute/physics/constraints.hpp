#pragma once

#include <cmath>

#include "compute/core/topology.hpp"

namespace molvolt {

// ClusterVectors hold one vector for each atom of a cluster with `count` constraints.
template <int count>
struct ClusterVectors {
  static constexpr int kPlaces = count + 1;
  Vec3d at[kPlaces];

  ClusterVectors() = default;
  MOLVOLT_HOST_DEVICE ClusterVectors(const Cluster& cluster, const Vec3d* all) {
    MOLVOLT_UNROLL
    for (int a = 0; a < kPlaces; ++a)
      if (a < cluster.atom_count) at[a] = all[cluster.atom[a]];
  }

  MOLVOLT_HOST_DEVICE void store(const Cluster& cluster, Vec3d* all) const {
    MOLVOLT_UNROLL
    for (int a = 0; a < kPlaces; ++a)
      if (a < cluster.atom_count) all[cluster.atom[a]] = at[a];
  }
};

// A ConstraintSolver does SHAKE and RATTLE with all of a cluster's constraints solved together (Kräutler, van Gunsteren
// and Hünenberger, J. Comput. Chem. 22:501, 2001). Corrections act along the bonds as they lay when the solver was
// made. The count is a template argument so that a GPU keeps all this in registers.
template <int count>
class ConstraintSolver {
 public:
  using Vectors = ClusterVectors<count>;

  MOLVOLT_HOST_DEVICE ConstraintSolver(const Cluster& cluster, const Vectors& positions) : cluster_(cluster) {
    MOLVOLT_UNROLL
    for (int c = 0; c < count; ++c) {
      MOLVOLT_UNROLL
      for (int a = 0; a <= count; ++a)
        sign_[c][a] = a == cluster.constraint[c].a ? 1 : a == cluster.constraint[c].b ? -1 : 0;
      bond_[c] = across(c, positions);
      MOLVOLT_UNROLL
      for (int d = 0; d <= c; ++d) {
        double coupling = 0;
        MOLVOLT_UNROLL
        for (int a = 0; a <= count; ++a) coupling += sign_[c][a] * sign_[d][a] * cluster.inverse_mass[a];
        inverse_[c][d] = inverse_[d][c] = coupling * dot(bond_[c], bond_[d]);
      }
    }
    invert();
  }

  // Takes out the motion that would change a constrained length.
  MOLVOLT_HOST_DEVICE void project(Vectors& velocities) const {
    double excess[kSize]{};
    MOLVOLT_UNROLL
    for (int c = 0; c < count; ++c) excess[c] = dot(bond_[c], across(c, velocities));
    remove(excess, velocities);
  }

  // Brings the lengths back. Returns false if the bonds have turned too far for that.
  MOLVOLT_HOST_DEVICE bool restore(Vectors& positions) const {
    constexpr double kTolerance = 1e-9;  // Å²
    constexpr int kMaxIterations = 100;
    for (int iteration = 0; iteration < kMaxIterations; ++iteration) {
      double excess[kSize]{};
      bool done = true;
      MOLVOLT_UNROLL
      for (int c = 0; c < count; ++c) {
        const Vec3d bond = across(c, positions);
        excess[c] = (dot(bond, bond) - cluster_.constraint[c].length * cluster_.constraint[c].length) / 2;
        done = done && std::fabs(excess[c]) < kTolerance;
      }
      if (done) return true;
      remove(excess, positions);
    }
    return false;
  }

 private:
  static constexpr int kSize = count > 0 ? count : 1;

  MOLVOLT_HOST_DEVICE Vec3d across(int c, const Vectors& vectors) const {
    Vec3d difference;
    MOLVOLT_UNROLL
    for (int a = 0; a <= count; ++a) difference += vectors.at[a] * sign_[c][a];
    return difference;
  }

  MOLVOLT_HOST_DEVICE void remove(const double (&excess)[kSize], Vectors& vectors) const {
    MOLVOLT_UNROLL
    for (int c = 0; c < count; ++c) {
      double multiplier = 0;
      MOLVOLT_UNROLL
      for (int d = 0; d < count; ++d) multiplier += inverse_[c][d] * excess[d];
      MOLVOLT_UNROLL
      for (int a = 0; a <= count; ++a)
        vectors.at[a] -= bond_[c] * (multiplier * sign_[c][a] * cluster_.inverse_mass[a]);
    }
  }

  // Gauss-Jordan in place. The matrix is positive definite, so it needs no pivoting.
  MOLVOLT_HOST_DEVICE void invert() {
    MOLVOLT_UNROLL
    for (int p = 0; p < count; ++p) {
      const double scale = 1 / inverse_[p][p];
      inverse_[p][p] = 1;
      MOLVOLT_UNROLL
      for (int d = 0; d < count; ++d) inverse_[p][d] *= scale;
      MOLVOLT_UNROLL
      for (int c = 0; c < count; ++c) {
        if (c == p) continue;
        const double factor = inverse_[c][p];
        inverse_[c][p] = 0;
        MOLVOLT_UNROLL
        for (int d = 0; d < count; ++d) inverse_[c][d] -= factor * inverse_[p][d];
      }
    }
  }

  const Cluster& cluster_;
  double sign_[kSize][count + 1]{};
  Vec3d bond_[kSize];
  double inverse_[kSize][kSize]{};
};

template <int count>
struct ConstraintCount {};

// Calls `work` with the cluster's number of constraints as a type.
template <class Work>
MOLVOLT_HOST_DEVICE auto with_constraint_count(const Cluster& cluster, Work work) {
  static_assert(Cluster::kMaxConstraints == 4);
  switch (cluster.constraint_count) {
    case 0: return work(ConstraintCount<0>{});
    case 1: return work(ConstraintCount<1>{});
    case 2: return work(ConstraintCount<2>{});
    case 3: return work(ConstraintCount<3>{});
    default: return work(ConstraintCount<4>{});
  }
}

}  // namespace molvolt
