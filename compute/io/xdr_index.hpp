#pragma once

#include <filesystem>
#include <string_view>
#include <vector>

#include "compute/core/structure.hpp"

// Where the frames of GROMACS' trajectories lie. Each must have the topology's number of atoms.
namespace molvolt {

struct Extent {
  Index offset, size;  // bytes
};

std::vector<Extent> index_xtc(const std::filesystem::path& path, const Structure& topology);
std::vector<Extent> index_trr(const std::filesystem::path& path,
                              const Structure& topology);  // only frames with positions

// Whether a whole XTC frame can be unpacked. chemfiles trusts the bits, and crashes on some that are damaged.
bool is_sound_xtc(std::string_view frame);

}  // namespace molvolt
