#pragma once

#include <filesystem>
#include <ostream>

#include "compute/core/structure.hpp"

namespace molvolt {

Structure read_pqr(const std::filesystem::path& path);
void write_pqr(std::ostream& out, const Structure& structure);

}  // namespace molvolt
