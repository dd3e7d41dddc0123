#pragma once

#include <filesystem>
#include <ostream>
#include <span>
#include <string>
#include <vector>

#include "compute/model/map.hpp"
#include "compute/model/progress.hpp"
#include "compute/model/structure.hpp"

namespace molvolt {

// A format has the functions that make sense for it; the rest are null.
struct Format {
  const char* name;
  std::vector<std::string> extensions;  // in lower case
  Structure (*read_structure)(const std::filesystem::path&) = nullptr;
  bool needs_coordinates = false;
  void (*read_coordinates)(const std::filesystem::path&, Structure&) = nullptr;
  void (*write_map)(std::ostream&, const Map&, const Progress&) = nullptr;

  bool readable() const { return read_structure != nullptr || read_coordinates != nullptr; }
};

std::span<const Format> formats();

// By the extension, in any letter case and before any ".gz"; null if there is no such format.
const Format* format_of(const std::filesystem::path& path);

bool is_gzip_name(const std::filesystem::path& path);

// One structure, or a topology and its coordinates in either order. A topology alone has no positions.
Structure read_files(std::span<const std::filesystem::path> paths);

// The same, for work that needs positions.
Structure read_positioned(std::span<const std::filesystem::path> paths);

// The same, for work that needs a field. Refuses a structure whose map would be all zeros.
Structure read_charged(std::span<const std::filesystem::path> paths);

// For one half of an Amber pair, adds the other half if just one lies beside it under the same name.
std::vector<std::filesystem::path> with_companion(std::vector<std::filesystem::path> paths);

}  // namespace molvolt
