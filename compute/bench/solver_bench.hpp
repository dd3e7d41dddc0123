#pragma once

#include <optional>
#include <span>

#include "compute/field/field.hpp"

// Times the Poisson–Boltzmann solver, and measures what its iteration leaves.
namespace molvolt {

// The relative L2 distance of a map from the converged solution of its task, outside the molecule. The field is left
// with that solution.
std::optional<double> error_outside(std::span<const float> values, Field& field, FieldTask task,
                                    const Pacing& pacing = {});

// The report of a solve from nothing, with the median time of at least three, and with its error.
SolveReport bench_solve(Field& field, const FieldTask& task, const Progress& progress);

}  // namespace molvolt
