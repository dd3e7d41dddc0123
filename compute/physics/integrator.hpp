#pragma once

#include <cmath>

#include "compute/model/dynamics.hpp"
#include "compute/physics/constraints.hpp"
#include "compute/physics/noise.hpp"

namespace molvolt {

// An atom that goes this far in one step has left physics behind: at 300 K and 2 fs a hydrogen
// goes 0.05 Å.
constexpr double kMaxStepLength = 1;

// Leapfrog Langevin dynamics with the thermostat in the middle of the drift: Zhang, Liu, Yan,
// Tuckerman and Liu, J. Phys. Chem. A 123:6056 (2019). With no friction it is plain leapfrog.
struct ClusterStep {
  const Cluster& cluster;
  const StepParameters& parameters;
  Index step;
  const Vec3d* forces;
  Vec3d* positions;
  Vec3d* velocities;

  template <int count>
  MOLVOLT_HOST_DEVICE StepFailure operator()(ConstraintCount<count> /*count*/) const {
    const double dt = parameters.timestep;
    const ClusterVectors<count> f(cluster, forces);
    ClusterVectors<count> x(cluster, positions);
    ClusterVectors<count> v(cluster, velocities);
    const ConstraintSolver<count> solver(cluster, x);

    MOLVOLT_UNROLL
    for (int a = 0; a <= count; ++a) v.at[a] += f.at[a] * (dt * cluster.inverse_mass[a]);
    solver.project(v);

    StepFailure failure{StepFault::none, step, cluster.atom[0]};
    MOLVOLT_UNROLL
    for (int a = 0; a <= count; ++a) {
      if (a >= cluster.atom_count) continue;
      const Vec3d before = v.at[a];
      if (!(dot(before, before) * dt * dt < kMaxStepLength * kMaxStepLength))  // NaN fails too
        failure = {StepFault::too_fast, step, cluster.atom[a]};
      if (parameters.retention < 1) {
        v.at[a] = before * parameters.retention + normal_vector(parameters.seed, step, cluster.atom[a]) *
                                                      (parameters.noise * std::sqrt(cluster.inverse_mass[a]));
      }
      x.at[a] += (before + v.at[a]) * (dt / 2);
    }
    if (failure.fault != StepFault::none) return failure;

    const ClusterVectors<count> unconstrained = x;
    if (!solver.restore(x)) return {StepFault::constraint, step, cluster.atom[0]};
    MOLVOLT_UNROLL
    for (int a = 0; a <= count; ++a) v.at[a] += (x.at[a] - unconstrained.at[a]) * (1 / dt);
    x.store(cluster, positions);
    v.store(cluster, velocities);
    return failure;
  }
};

}  // namespace molvolt
