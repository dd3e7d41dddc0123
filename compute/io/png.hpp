#pragma once

#include <ostream>

#include "compute/core/image.hpp"

namespace molvolt {

// The file states its dots to the inch, unless those are 0.
void write_png(std::ostream& out, const Image& image, double dpi = 0);

}  // namespace molvolt
