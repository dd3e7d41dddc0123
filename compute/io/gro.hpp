#pragma once

#include "compute/io/line_reader.hpp"
#include "compute/model/structure.hpp"

namespace molvolt {

Structure read_gro_frame(LineReader& reader);

}  // namespace molvolt
