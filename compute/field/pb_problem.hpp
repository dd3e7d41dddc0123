#pragma once

#include "compute/core/pb_settings.hpp"
#include "compute/field/field_task.hpp"
#include "compute/ops/pb_region_ops.hpp"
#include "compute/physics/salt.hpp"

namespace molvolt {

// A PbProblem has the numbers of a task's equation, as the solver's ops need them.
struct PbProblem {
  // `origin` is the place in the file's coordinates that the charges are measured from.
  PbProblem(const FieldTask& task, const Vec3d& origin);

  PbSettings settings;
  double dielectric, kt;
  double ionic_strength, kappa;
  Salt salt;  // it has no ions if the equation is linear
  Slab slab;

  bool is_nonlinear() const { return salt.count > 0; }
  double inner_coulomb() const { return kCoulomb / (settings.inner_dielectric * kt); }  // gives kT/e
};

}  // namespace molvolt
