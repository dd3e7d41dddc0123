#pragma once

#include <ostream>

#include "compute/core/structure.hpp"
#include "compute/io/line_reader.hpp"

namespace molvolt {

Structure read_pdb_frame(LineReader& reader);
void write_pdb(std::ostream& out, const Structure& structure);

}  // namespace molvolt
