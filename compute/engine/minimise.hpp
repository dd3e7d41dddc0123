#pragma once

#include <vector>

#include "compute/model/dynamics.hpp"
#include "compute/model/progress.hpp"

namespace molvolt {

// Goes downhill from `positions` for at most `steps` evaluations of the forces, with no
// constraints, and returns the lowest point found. Overwrites the stepper's state.
std::vector<Vec3d> minimise(Stepper& stepper, std::vector<Vec3d> positions, Index steps, const Progress& progress);

}  // namespace molvolt
