#pragma once

#include <filesystem>
#include <ostream>

#include "compute/io/map_file.hpp"

namespace molvolt {

MapFile read_dx(const std::filesystem::path& path);
extern const MapWriter kDxWriter;

}  // namespace molvolt
