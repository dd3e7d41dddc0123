#pragma once

#include <filesystem>
#include <ostream>

#include "compute/io/map_file.hpp"

namespace molvolt {

MapFile read_mrc(const std::filesystem::path& path);
void write_mrc(std::ostream& out, const Map& map, const Structure& structure, const Progress& progress);

}  // namespace molvolt
