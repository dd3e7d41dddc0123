#pragma once

#include <memory>
#include <vector>

#include "compute/core/vec3.hpp"

namespace molvolt {

// A Mask selects atoms, with a flag for each. Null selects all of them.
using Mask = std::shared_ptr<const std::vector<bool>>;

inline bool holds(const Mask& mask, Index atom) { return !mask || (*mask)[atom]; }

}  // namespace molvolt
