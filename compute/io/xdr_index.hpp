#pragma once

#include <filesystem>
#include <vector>

#include "compute/model/structure.hpp"

// Where the frames of GROMACS' trajectories lie. Each must have the topology's number of atoms.
namespace molvolt {

struct Extent {
  Index offset, size;  // bytes
};

std::vector<Extent> index_xtc(const std::filesystem::path& path, const Structure& topology);
std::vector<Extent> index_trr(const std::filesystem::path& path, const Structure& topology);  // those with positions

}  // namespace molvolt
