#pragma once

#include <filesystem>
#include <ostream>
#include <span>

#include "compute/io/trajectory.hpp"

namespace molvolt {

Structure read_dcd(const std::filesystem::path& path, const Structure& topology);
void append_dcd(std::ostream& out, std::span<const Vec3d> positions, const FrameStamp& stamp);

}  // namespace molvolt
