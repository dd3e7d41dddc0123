#pragma once

#include <filesystem>

namespace molvolt {

// Whether all that a classic NetCDF header announces could be in its file. chemfiles allocates it on trust.
bool is_sound_netcdf(const std::filesystem::path& path);

}  // namespace molvolt
