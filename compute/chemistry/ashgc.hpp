#pragma once

#include <vector>

#include "compute/core/compound.hpp"

namespace molvolt {

// Partial charges from OpenFF's AshGC 1.0, a graph network that imitates AM1-BCC. They sum to the formal charge. The
// compound is one molecule of C, H, N, O, S, P and halogens, and its hydrogens are atoms.
std::vector<double> ashgc_charges(Compound compound);

}  // namespace molvolt
