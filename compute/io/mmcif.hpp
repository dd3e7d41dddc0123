#pragma once

#include <filesystem>
#include <ostream>

#include "compute/core/structure.hpp"

namespace molvolt {

Structure read_mmcif(const std::filesystem::path& path);
Structure read_binary_mmcif(const std::filesystem::path& path);
void write_mmcif(std::ostream& out, const Structure& structure);

}  // namespace molvolt
