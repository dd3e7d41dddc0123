#pragma once

#include <filesystem>
#include <vector>

#include "compute/core/vec3.hpp"

namespace molvolt {

// A list of points, one "x y z" a line.
std::vector<Vec3d> read_points(const std::filesystem::path& path);

}  // namespace molvolt
