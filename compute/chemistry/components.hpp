#pragma once

#include <optional>
#include <string>

#include "compute/core/compound.hpp"

namespace molvolt {

// A component of the wwPDB's dictionary, with its hydrogens counted and no positions. Its protonation is the
// dictionary's, which is mostly the neutral one.
std::optional<Compound> find_component(const std::string& name);

}  // namespace molvolt
