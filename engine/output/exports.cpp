#include "engine/output/exports.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "compute/core/errors.hpp"
#include "compute/core/text.hpp"
#include "compute/io/formats.hpp"
#include "compute/io/mesh_files.hpp"
#include "compute/io/mrc.hpp"
#include "compute/io/output_file.hpp"
#include "engine/output/captions.hpp"
#include "engine/output/painted_meshes.hpp"
#include "engine/settings/selected.hpp"

namespace molvolt {
namespace fs = std::filesystem;
namespace {

bool writes_structures(const Format& format) {
  return format.write_structure != nullptr && format.read_structure != nullptr;
}

// The caption in one line of ASCII, for a file's header.
std::string summary_of(const ExportSource& source) {
  const Caption caption = caption_of(source.data, source.document, source.settings, source.other());
  std::string text = caption.model.substr(caption.model.find(' ') + 1);
  for (std::size_t at = text.find('\n'); at < text.size(); at = text.find('\n', at)) text.replace(at, 1, "; ");
  return caption.quantity == "Potential" ? text : text + "; " + caption.quantity;
}

}  // namespace

bool is_mesh_name(const fs::path& path) {
  const std::string extension = in_capitals(path.extension().string());
  return extension == ".PLY" || extension == ".GLB";
}

bool is_structure_name(const fs::path& path) {
  const Format* format = format_of(path);
  return format != nullptr && format->write_structure != nullptr;
}

void require_mesh_name(const char* what, const fs::path& path) {
  if (!is_mesh_name(path))
    throw UsageError(fmt::format("{} {}: the name must end in .glb or .ply", what, path.string()));
  require_writable(path);
}

void require_map_name(const char* what, const fs::path& path) {
  map_writer_for(what, path);
  require_writable(path);
}

void require_structure_name(const char* what, const fs::path& path) {
  output_format(what, path, writes_structures);
  require_writable(path);
}

void export_meshes(const fs::path& path, const ExportSource& source) {
  require_mesh_name("the mesh", path);
  const std::vector<PaintedMesh> meshes = painted_meshes(source, {.shift = source.centre()});
  if (meshes.empty()) throw std::runtime_error("there is no mesh to write; show a surface, isosurfaces or a cartoon");
  const std::string note = fmt::format(
      "{}; {}; lengths in angstroms, potential in {}{}", title_of(*source.data.structure), summary_of(source),
      info(source.settings.field.potential.unit).name,
      source.data.surface_scale ? "; in its place the surface has: " + source.data.surface_scale->title : "");
  write_file(path, [&](std::ostream& out) {
    (in_capitals(path.extension().string()) == ".PLY" ? write_ply : write_glb)(out, meshes, note);
  });
}

std::string missing_from_meshes(const Look& look) {
  std::vector<const char*> parts;
  if (look.layers.empty() ? look.atoms : look.has_layer(std::mem_fn(&Layer::draws_atoms))) parts.push_back("atoms");
  for (const auto& shown : kShown)
    if (look.*shown.value && shown.value != &Look::isosurface && shown.value != &Look::surface &&
        shown.value != &Look::cartoon && shown.value != &Look::atoms)
      parts.push_back(shown.name);
  return parts.empty()
             ? ""
             : fmt::format("a file of meshes has only surfaces and the cartoon; left out: {}", fmt::join(parts, ", "));
}

std::string misplacement_in(const fs::path& path, const Grid& grid) {
  if (!is_ccp4_name(path) || lattice_error(grid) == 0) return "";
  return fmt::format(
      "{}: the grid is not on multiples of its spacing, so programs that read only CCP4's start indices put it "
      "{:.2f} Å off",
      path.filename().string(), lattice_error(grid));
}

PlacedMap empty_map_of(const ExportSource& source) {
  const RenderData& data = source.data;
  if (data.coarse) throw std::runtime_error("the map is still a coarse preview; pause, and wait for the full one");
  const PotentialSettings& units = source.settings.field.potential;
  return {{data.grid.seen_from(-source.centre()),
           {},
           summary_of(source),
           units.unit,
           units.temperature,
           data.structure->source},
          data.structure,
          data.atoms,
          source.centre()};
}

PlacedMap map_of(const ExportSource& source) {
  PlacedMap placed = empty_map_of(source);
  placed.map.values = read_part<float>(source.data, source.read, kValuesPart);
  return placed;
}

void export_map(const fs::path& path, const PlacedMap& placed, const Progress& progress) {
  const MapWriter& writer = map_writer_for("the map", path);
  write_file(path, [&](std::ostream& out) {
    if (!placed.atoms) return write_map(out, writer, placed.map, *placed.molecule, progress);
    write_map(out, writer, placed.map, posed(*placed.molecule, *placed.atoms, placed.centre), progress);
  });
}

void export_structure(const fs::path& path, const Structure& structure) {
  const Format& format = output_format("the structure", path, writes_structures);
  write_file(path, [&](std::ostream& out) { format.write_structure(out, structure); });
}

void export_structure(const fs::path& path, const ExportSource& source) {
  const Measures& measures = *source.data.measures;
  Structure structure = measures.other ? posed(*measures.other->structure, *measures.other_atoms, source.centre())
                                       : posed(*measures.molecule, *measures.atoms, source.centre(), measures.cell);
  if (source.settings.comparison.with == Compared::charges_off && measures.other)
    structure = with_charges_of(std::move(structure), measures.other->charged);
  export_structure(path, structure);
}

void export_table(const fs::path& path, const Table& table) {
  write_file(path, [&](std::ostream& out) { write_csv(out, table); });
}

fs::path numbered(const fs::path& path, Index number) {
  return path.parent_path() / fmt::format("{}-{:04}{}", path.stem().string(), number, path.extension().string());
}

}  // namespace molvolt
