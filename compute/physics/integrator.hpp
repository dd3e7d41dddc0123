#pragma once

#include <cmath>

#include "compute/core/dynamics.hpp"
#include "compute/physics/constraints.hpp"
#include "compute/physics/noise.hpp"
#include "compute/physics/settle.hpp"

namespace molvolt {

// An atom that goes this far in one step has left physics behind: at 300 K and 2 fs a hydrogen
// goes 0.05 Å.
constexpr double kMaxStepLength = 1;

MOLVOLT_HOST_DEVICE Vec3d acceleration_by(const Spring& spring, int atom, const Vec3d& position) {
  if (atom < spring.first || atom >= spring.first + spring.count) return {};
  const Vec3d way = spring.anchors[atom - spring.first] - position;
  return way * (kAccelerationUnit * spring.stiffness_per_mass * spring.reach / std::fmax(length(way), spring.reach));
}

// A ClusterStep moves one cluster by one time step. It is leapfrog Langevin dynamics with the thermostat in the middle
// of the drift: Zhang, Liu, Yan, Tuckerman and Liu, J. Phys. Chem. A 123:6056 (2019). With no friction it is plain
// leapfrog.
//
// `Atoms` has position(atom), velocity(atom), await_forces(), force(atom) and store(atom, position, velocity). All
// that needs no force comes first, because a GPU does that while the forces are still being summed.
template <class Atoms>
struct ClusterStep {
  const Cluster& cluster;
  const StepParameters& parameters;
  Index step;
  const Atoms& atoms;

  template <int count>
  MOLVOLT_HOST_DEVICE StepFailure operator()(ConstraintCount<count> /*count*/) const {
    const double dt = parameters.timestep;
    ClusterVectors<count> x;
    ClusterVectors<count> v;
    ClusterVectors<count> noise;
    each_atom<count>([&](int a, int atom) {
      x.at[a] = atoms.position(atom);
      v.at[a] = atoms.velocity(atom) + (parameters.field * (cluster.charge[a] * cluster.inverse_mass[a]) +
                                        acceleration_by(parameters.spring, atom, x.at[a])) *
                                           dt;
      if (parameters.retention < 1)
        noise.at[a] =
            normal_vector(parameters.seed, step, atom) * (parameters.noise * std::sqrt(cluster.inverse_mass[a]));
    });
    const ConstraintSolver<count> solver(cluster, x);

    atoms.await_forces();
    each_atom<count>([&](int a, int atom) { v.at[a] += atoms.force(atom) * (dt * cluster.inverse_mass[a]); });
    StepFailure failure{StepFault::none, step, cluster.atom[0]};
    if (cluster.pinned) return failure;
    solver.project(v);

    ClusterVectors<count> free = x;
    each_atom<count>([&](int a, int atom) {
      const Vec3d before = v.at[a];
      if (!(dot(before, before) * dt * dt < kMaxStepLength * kMaxStepLength))  // NaN fails too
        failure = {StepFault::too_fast, step, atom};
      v.at[a] = before * parameters.retention + noise.at[a];
      free.at[a] += (before + v.at[a]) * (dt / 2);
    });
    if (failure.fault != StepFault::none) return failure;

    ClusterVectors<count> held = free;
    if (!hold(solver, x, held)) return {StepFault::constraint, step, cluster.atom[0]};
    const double per_time = 1 / dt;
    each_atom<count>(
        [&](int a, int atom) { atoms.store(atom, held.at[a], v.at[a] + (held.at[a] - free.at[a]) * per_time); });
    return failure;
  }

 private:
  template <int count, class Work>
  MOLVOLT_HOST_DEVICE void each_atom(Work work) const {
    MOLVOLT_UNROLL
    for (int a = 0; a <= count; ++a)
      if (a < cluster.atom_count) work(a, cluster.atom[a]);
  }

  template <int count>
  MOLVOLT_HOST_DEVICE bool hold(const ConstraintSolver<count>& solver, const ClusterVectors<count>& old,
                                ClusterVectors<count>& x) const {
    if constexpr (count == 3) {
      if (cluster.is_water()) return settle(cluster.triangle, old.at[1] - old.at[0], old.at[2] - old.at[0], x.at);
    }
    return solver.restore(x);
  }
};

}  // namespace molvolt
