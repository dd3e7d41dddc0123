#pragma once

#include <filesystem>
#include <ostream>
#include <span>

#include "compute/model/structure.hpp"

namespace molvolt {

// Gives a topology's atoms their positions, and their velocities if the file has them.
void read_rst7(const std::filesystem::path& path, Structure& structure);

void write_rst7(std::ostream& out, std::span<const Vec3d> positions, std::span<const Vec3d> velocities, double time);

}  // namespace molvolt
