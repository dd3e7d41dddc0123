#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <vector>

#include "compute/core/map.hpp"
#include "compute/core/sharing.hpp"
#include "compute/core/structure.hpp"

namespace molvolt {

// A FileSet is the files that are opened together, sorted by what each gives.
struct FileSet {
  std::filesystem::path atoms;  // a structure or a topology; empty if there is only a map
  std::vector<std::filesystem::path> coordinates;
  std::filesystem::path map;  // empty if there is none
  Sharing sharing;            // of the reading of a large file, among ranks
  int threads = 0;            // that may read it in this process; 0 for all cores
};

// Sorts files by their extensions. Their order matters only among the coordinates.
FileSet sort_files(std::span<const std::filesystem::path> paths);

Structure read_atoms(const FileSet& files);  // without the coordinates' files

// Gives the structure the frames of these files, one after another, in place of its own.
void add_coordinates(Structure& structure, std::span<const std::filesystem::path> paths);

// A structure, or a topology with any coordinates.
Structure read_files(std::span<const std::filesystem::path> paths);

// A cube file's atoms are put in `beside`, the structure that is shown with the map, unless that has some. Notes go
// there too.
Map read_map(const std::filesystem::path& path, std::optional<Unit> unit, Structure& beside);

// For a topology or coordinates alone, adds the other half if just one lies beside it under the same name.
std::vector<std::filesystem::path> with_companion(std::vector<std::filesystem::path> paths);

}  // namespace molvolt
