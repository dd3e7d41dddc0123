#include "compute/io/formats.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "compute/core/errors.hpp"
#include "compute/core/text.hpp"
#include "compute/io/cube.hpp"
#include "compute/io/dcd.hpp"
#include "compute/io/dx.hpp"
#include "compute/io/gro.hpp"
#include "compute/io/matching.hpp"
#include "compute/io/mmcif.hpp"
#include "compute/io/mol2.hpp"
#include "compute/io/mrc.hpp"
#include "compute/io/netcdf.hpp"
#include "compute/io/pdb.hpp"
#include "compute/io/pqr.hpp"
#include "compute/io/prmtop.hpp"
#include "compute/io/psf.hpp"
#include "compute/io/rst7.hpp"
#include "compute/io/text_frames.hpp"

namespace molvolt {
namespace fs = std::filesystem;
namespace {

template <ReadFrame read_frame>
Structure structure_from(const fs::path& path) {
  return read_text_frames(path, read_frame);
}

template <ReadFrame read_frame>
Structure coordinates_from(const fs::path& path, const Structure& topology) {
  return read_text_frames(path, read_frame, &topology);
}

Structure mmcif_coordinates(const fs::path& path, const Structure& topology) {
  Structure coordinates = read_mmcif(path);
  require_same_atoms(topology, coordinates);
  return coordinates;
}

// Amber's own programs write NetCDF by default, under the same extensions as text.
Structure amber_coordinates(const fs::path& path, const Structure& topology) {
  return is_netcdf(path) ? read_netcdf(path, topology) : read_rst7(path, topology);
}

}  // namespace

std::span<const Format> formats() {
  static const std::vector<Format> table{
      {.name = "PQR", .extensions = {".pqr"}, .read_structure = read_pqr, .write_structure = write_pqr},
      {.name = "PDB",
       .extensions = {".pdb", ".ent", ".pdb1"},
       .read_structure = structure_from<read_pdb_frame>,
       .read_coordinates = coordinates_from<read_pdb_frame>,
       .write_structure = write_pdb},
      {.name = "mmCIF",
       .extensions = {".cif", ".mmcif"},
       .read_structure = read_mmcif,
       .read_coordinates = mmcif_coordinates},
      {.name = "MOL2", .extensions = {".mol2"}, .read_structure = read_mol2},
      {.name = "GRO",
       .extensions = {".gro"},
       .read_structure = structure_from<read_gro_frame>,
       .read_coordinates = coordinates_from<read_gro_frame>},
      {.name = "PSF", .extensions = {".psf"}, .read_structure = read_psf, .needs_coordinates = true},
      {.name = "Amber topology",
       .extensions = {".prmtop", ".parm7", ".parm", ".top"},
       .read_structure = read_prmtop,
       .needs_coordinates = true},
      {.name = "Amber coordinates",
       .extensions = {".rst7", ".inpcrd", ".rst", ".restrt", ".crd"},
       .read_coordinates = amber_coordinates,
       .write_structure = write_rst7},
      {.name = "NetCDF",
       .extensions = {".nc", ".ncdf", ".netcdf", ".ncrst"},
       .read_coordinates = read_netcdf,
       .may_be_gzipped = false},
      {.name = "DCD",
       .extensions = {".dcd"},
       .read_coordinates = read_dcd,
       .may_be_gzipped = false,
       .append_frame = append_dcd},
      {.name = "XTC",
       .extensions = {".xtc"},
       .read_coordinates = read_xtc,
       .may_be_gzipped = false,
       .append_frame = append_xtc},
      {.name = "TRR", .extensions = {".trr"}, .read_coordinates = read_trr, .may_be_gzipped = false},
      {.name = "OpenDX", .extensions = {".dx"}, .read_map = read_dx, .map_writer = &kDxWriter},
      {.name = "cube", .extensions = {".cube", ".cub"}, .read_map = read_cube, .map_writer = &kCubeWriter},
      {.name = "MRC and CCP4",
       .extensions = {".mrc", ".ccp4", ".map"},
       .read_map = read_mrc,
       .map_writer = &kMrcWriter},
  };
  return table;
}

const MapWriter& map_writer_for(const char* flag, const std::filesystem::path& path) {
  return *output_format(flag, path, [](const Format& format) { return format.map_writer != nullptr; }).map_writer;
}

bool is_map(const fs::path& path) { return format_of(path) != nullptr && format_of(path)->read_map != nullptr; }

bool is_gzip_name(const fs::path& path) { return in_capitals(path.extension().string()) == ".GZ"; }

fs::path without_gz(const fs::path& path) { return is_gzip_name(path) ? path.stem() : path.filename(); }

const Format* format_of(const fs::path& path) {
  const std::string extension = in_capitals(without_gz(path).extension().string());
  for (const Format& format : formats())
    for (const std::string& known : format.extensions)
      if (in_capitals(known) == extension) return &format;
  return nullptr;
}

const Format& output_format(const char* flag, const fs::path& path, bool (*suits)(const Format&)) {
  const Format* format = format_of(path);
  if (format != nullptr && suits(*format) && !is_gzip_name(path)) return *format;
  std::vector<std::string> endings;
  for (const Format& other : formats())
    if (suits(other)) endings.push_back(other.extensions.front());
  throw UsageError(fmt::format("{} {}: the name must end in {}", flag, path.string(), fmt::join(endings, " or ")));
}

}  // namespace molvolt
