#pragma once

#include <ostream>

#include "compute/core/image.hpp"

namespace molvolt {

void write_png(std::ostream& out, const Image& image);

}  // namespace molvolt
