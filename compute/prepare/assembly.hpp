#pragma once

#include <string>

#include "compute/core/structure.hpp"

namespace molvolt {

// Builds the biological assembly of this name, or the file's first if the name is empty. Later copies of chain A are
// named and so on.
Structure build_assembly(const Structure& structure, const std::string& name);

}  // namespace molvolt
