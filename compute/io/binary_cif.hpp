#pragma once

#include <filesystem>
#include <gemmi/cifdoc.hpp>

namespace molvolt {

// The tables of a BinaryCIF file, as if they had been read from text.
gemmi::cif::Document read_binary_cif(const std::filesystem::path& path);

}  // namespace molvolt
