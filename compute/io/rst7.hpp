#pragma once

#include <filesystem>
#include <ostream>

#include "compute/core/structure.hpp"

namespace molvolt {

// The positions of a topology's atoms, and their velocities if the file has them.
Structure read_rst7(const std::filesystem::path& path, const Structure& topology);
void write_rst7(std::ostream& out, const Structure& structure);

}  // namespace molvolt
