#pragma once

#include <filesystem>
#include <ostream>

#include "compute/io/map_file.hpp"

namespace molvolt {

MapFile read_cube(const std::filesystem::path& path);
void write_cube(std::ostream& out, const Map& map, const Structure& structure, const Progress& progress);

}  // namespace molvolt
