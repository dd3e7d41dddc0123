#pragma once

#include <filesystem>
#include <ostream>

#include "compute/io/map_file.hpp"

namespace molvolt {

MapFile read_mrc(const std::filesystem::path& path);
extern const MapWriter kMrcWriter, kCcp4Writer;

// How far, in Å, a grid's points lie from multiples of its spacing. A reader of CCP4 misplaces its map by that much.
double lattice_error(const Grid& grid);

}  // namespace molvolt
