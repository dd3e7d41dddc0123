#pragma once

#include <filesystem>

#include "compute/core/structure.hpp"

namespace molvolt {

// Each gives one residue, UNL, with its definition. Further records of the same molecule are frames. A drawing or a
// SMILES is given a shape in three dimensions.
Structure read_sdf(const std::filesystem::path& path);
Structure read_smiles(const std::filesystem::path& path);

}  // namespace molvolt
