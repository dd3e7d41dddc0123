#include "compute/io/formats.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "compute/core/errors.hpp"
#include "compute/core/text.hpp"
#include "compute/io/charmm_coordinates.hpp"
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
#include "compute/io/sdf.hpp"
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

template <Structure (*read)(const fs::path&)>
Structure named_coordinates(const fs::path& path, const Structure& topology) {
  Structure coordinates = read(path);
  require_same_atoms(topology, coordinates);
  return coordinates;
}

// Amber's own programs write NetCDF by default, under the same extensions as text.
Structure amber_coordinates(const fs::path& path, const Structure& topology) {
  return is_netcdf(path) ? read_netcdf(path, topology) : read_rst7(path, topology);
}

std::string extension_of(const fs::path& path) { return in_capitals(without_gz(path).extension().string()); }

}  // namespace

std::span<const Format> formats() {
  static const std::vector<Format> table{
      {.name = "PQR",
       .extensions = {".pqr"},
       .read_structure = read_pqr,
       .read_in_parts = read_pqr_in_parts,
       .write_structure = write_pqr},
      {.name = "PDB",
       .extensions = {".pdb", ".ent"},
       .read_structure = structure_from<read_pdb_frame>,
       .read_coordinates = coordinates_from<read_pdb_frame>,
       .write_structure = write_pdb},
      {.name = "mmCIF",
       .extensions = {".cif", ".mmcif"},
       .read_structure = read_mmcif,
       .read_coordinates = named_coordinates<read_mmcif>,
       .write_structure = write_mmcif},
      {.name = "BinaryCIF",
       .extensions = {".bcif"},
       .read_structure = read_binary_mmcif,
       .read_coordinates = named_coordinates<read_binary_mmcif>},
      {.name = "PDBQT", .extensions = {".pdbqt"}, .read_structure = structure_from<read_pdbqt_frame>},
      {.name = "MOL2", .extensions = {".mol2"}, .read_structure = read_mol2},
      {.name = "SDF", .extensions = {".sdf", ".mol", ".sd"}, .read_structure = read_sdf},
      {.name = "SMILES", .extensions = {".smi", ".smiles"}, .read_structure = read_smiles},
      {.name = "GRO",
       .extensions = {".gro"},
       .read_structure = structure_from<read_gro_frame>,
       .read_coordinates = coordinates_from<read_gro_frame>},
      {.name = "PSF", .extensions = {".psf"}, .read_structure = read_psf, .needs_coordinates = true},
      {.name = "CHARMM coordinates",
       .extensions = {".cor"},
       .read_structure = read_charmm_coordinates,
       .read_coordinates = named_coordinates<read_charmm_coordinates>},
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
      {.name = "MRC", .extensions = {".mrc"}, .read_map = read_mrc, .map_writer = &kMrcWriter},
      {.name = "CCP4", .extensions = {".ccp4", ".map"}, .read_map = read_mrc, .map_writer = &kCcp4Writer},
  };
  return table;
}

const MapWriter& map_writer_for(const char* flag, const std::filesystem::path& path) {
  return *output_format(flag, path, [](const Format& format) { return format.map_writer != nullptr; }).map_writer;
}

bool is_map(const fs::path& path) { return format_of(path) != nullptr && format_of(path)->read_map != nullptr; }

bool is_gzip_name(const fs::path& path) { return in_capitals(path.extension().string()) == ".GZ"; }

fs::path without_gz(const fs::path& path) { return is_gzip_name(path) ? path.stem() : path.filename(); }

bool is_assembly_name(const fs::path& path) {
  const std::string extension = extension_of(path);
  return extension.size() > 4 && extension.starts_with(".PDB") &&
         extension.find_first_not_of("0123456789", 4) == std::string::npos;
}

bool is_ccp4_name(const fs::path& path) { return is_map(path) && format_of(path)->map_writer == &kCcp4Writer; }

const Format* input_format_of(const fs::path& path) {
  const bool is_charmms =
      extension_of(path) == ".CRD" && fs::is_regular_file(path) && !is_netcdf(path) && is_charmm_coordinates(path);
  return format_of(is_charmms ? fs::path("any.cor") : path);
}

const Format* format_of(const fs::path& path) {
  const std::string extension = is_typed_smiles(path) ? ".SMI" : is_assembly_name(path) ? ".PDB" : extension_of(path);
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
