#pragma once

#include <ostream>

#include "compute/model/map.hpp"
#include "compute/model/progress.hpp"

namespace molvolt {

void write_dx(std::ostream& out, const Map& map, const Progress& progress);

}  // namespace molvolt
