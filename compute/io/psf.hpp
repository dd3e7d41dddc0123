#pragma once

#include <filesystem>

#include "compute/model/structure.hpp"

namespace molvolt {

Structure read_psf(const std::filesystem::path& path);

}  // namespace molvolt
