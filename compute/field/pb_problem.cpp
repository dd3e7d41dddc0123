#include "compute/field/pb_problem.hpp"

namespace molvolt {

PbProblem::PbProblem(const FieldTask& task, const Vec3d& origin)
    : settings(task.potential.pb),
      dielectric(task.potential.epsilon()),
      kt(kBoltzmann * task.potential.temperature),
      ionic_strength(task.potential.ionic_strength()),
      kappa(inverse_debye_length(dielectric, ionic_strength, task.potential.temperature)) {
  if (settings.nonlinear && ionic_strength > 0) salt = Salt(task.potential.salt_ions());
  if (const double half = settings.membrane.thickness.value_or(0) / 2; half > 0) {
    const double middle = settings.membrane.centre - origin.z;
    slab = {static_cast<float>(middle - half), static_cast<float>(middle + half)};
  }
}

}  // namespace molvolt
