#pragma once

#include <filesystem>

#include "compute/core/structure.hpp"

namespace molvolt {

bool is_charmm_coordinates(const std::filesystem::path& path);  // Amber's files have the same extension
Structure read_charmm_coordinates(const std::filesystem::path& path);

}  // namespace molvolt
