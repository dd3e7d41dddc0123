#pragma once

#include <filesystem>
#include <ostream>
#include <span>
#include <string>
#include <vector>

#include "compute/core/sharing.hpp"
#include "compute/core/structure.hpp"
#include "compute/io/map_file.hpp"
#include "compute/io/trajectory.hpp"

namespace molvolt {

// A Format is one row of the table of file formats. It has the readers and writers that make sense for it; the rest are
// null.
struct Format {
  const char* name;
  std::vector<std::string> extensions;  // in lower case; the first is the usual one
  Structure (*read_structure)(const std::filesystem::path&) = nullptr;
  // Gives the same, sooner for a large file.
  Structure (*read_in_parts)(const std::filesystem::path&, const Sharing&, int threads) = nullptr;
  bool needs_coordinates = false;
  // Gives positions and frames for the atoms of a topology.
  Structure (*read_coordinates)(const std::filesystem::path&, const Structure& topology) = nullptr;
  MapFile (*read_map)(const std::filesystem::path&) = nullptr;
  bool may_be_gzipped = true;

  void (*write_structure)(std::ostream&, const Structure&) = nullptr;
  void (*append_frame)(std::ostream&, std::span<const Vec3d>, const FrameStamp&) = nullptr;
  const MapWriter* map_writer = nullptr;
};

std::span<const Format> formats();

// By the extension, in any letter case and before any ".gz"; null if there is no such format.
const Format* format_of(const std::filesystem::path& path);

// The format that an output's name asks for, which must be one that `suits`. `flag` is for the message.
const Format& output_format(const char* flag, const std::filesystem::path& path, bool (*suits)(const Format&));
const MapWriter& map_writer_for(const char* flag, const std::filesystem::path& path);

// As format_of, for a file that is to be read. Its content tells CHARMM's .crd from Amber's.
const Format* input_format_of(const std::filesystem::path& path);

bool is_map(const std::filesystem::path& path);
bool is_ccp4_name(const std::filesystem::path& path);
bool is_assembly_name(const std::filesystem::path& path);  // the wwPDB's .pdb1, .pdb2 and so on
bool is_gzip_name(const std::filesystem::path& path);
std::filesystem::path without_gz(const std::filesystem::path& path);  // the file's name alone, less any ".gz"

}  // namespace molvolt
