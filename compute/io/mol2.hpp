#pragma once

#include <filesystem>

#include "compute/core/structure.hpp"

namespace molvolt {

Structure read_mol2(const std::filesystem::path& path);

}  // namespace molvolt
