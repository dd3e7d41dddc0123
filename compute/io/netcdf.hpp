#pragma once

#include <filesystem>

#include "compute/core/structure.hpp"

namespace molvolt {

bool is_netcdf(const std::filesystem::path& path);

// Amber's trajectory or restart. Gives the first frame's positions and the frames, but no atoms.
Structure read_netcdf(const std::filesystem::path& path, const Structure& topology);

}  // namespace molvolt
