#pragma once

#include "compute/core/structure.hpp"
#include "compute/io/line_reader.hpp"

namespace molvolt {

Structure read_gro_frame(LineReader& reader);

}  // namespace molvolt
