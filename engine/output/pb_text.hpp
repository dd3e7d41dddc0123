#pragma once

#include <string>
#include <vector>

#include "engine/settings/settings.hpp"

// The Poisson–Boltzmann model and its solves, in words.
namespace molvolt {

// For a methods text: the surface, the radii and any membrane, with a space at the end. Empty for another model.
std::string describe_boundary(const Settings& settings, const Structure& structure);

// What the user should know of a solve, a line each.
std::vector<std::string> remarks_on(const SolveReport& report, const PotentialSettings& potential);

// Whether the linear equation was used where the potential in the salt is too strong for it.
bool wants_nonlinear(const PbReport& report, const PotentialSettings& potential);

std::string describe_effort(const SolveReport& report);  // as "7 iterations on 2.1 million nodes"

}  // namespace molvolt
