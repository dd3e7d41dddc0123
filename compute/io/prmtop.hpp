#pragma once

#include <filesystem>

#include "compute/core/structure.hpp"

namespace molvolt {

// Atoms, charges and force field. The positions come from another file.
Structure read_prmtop(const std::filesystem::path& path);

}  // namespace molvolt
