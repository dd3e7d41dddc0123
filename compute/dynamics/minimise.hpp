#pragma once

#include <vector>

#include "compute/core/dynamics.hpp"
#include "compute/core/progress.hpp"

namespace molvolt {

// Goes downhill from `start` for at most `steps` evaluations of the forces, with no
// constraints, and returns the lowest point found. Overwrites the stepper's state.
std::vector<Vec3d> minimise(Stepper& stepper, DynamicsState start, std::span<const int> fixed, Index steps,
                            int most_threads, const Progress& progress);

}  // namespace molvolt
