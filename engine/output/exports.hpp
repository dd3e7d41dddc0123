#pragma once

#include <filesystem>

#include "compute/core/progress.hpp"
#include "compute/io/table.hpp"
#include "engine/input/document.hpp"
#include "engine/pipeline/render_data.hpp"
#include "engine/settings/settings.hpp"

// Files made from finished render data, for the window and the commands alike. All are in the input's coordinates.
namespace molvolt {

// An export source is a finished picture's data, with all that is needed to describe it in a file.
struct ExportSource {
  const Document& document;
  const Settings& settings;
  const RenderData& data;  // of the side that has the measures
  PartReader read;
  bool has_cartoon = false;  // the cartoon is not in the data, and is meshed for the export

  Vec3d centre() const { return data.measures->centre; }
  const Counterpart* other() const { return data.measures->other.get(); }
};

bool is_mesh_name(const std::filesystem::path& path);

// The surface, isosurfaces and cartoon that are on show, as .ply or .glb.
void export_meshes(const std::filesystem::path& path, const ExportSource& source);
// A placed map has the atoms that it is of, since a cube file lists them.
struct PlacedMap {
  Map map;
  Molecule molecule;
  Atoms atoms;   // if they are not where the molecule has them
  Vec3d centre;  // what `atoms` are measured from
};
PlacedMap map_of(const ExportSource& source);
PlacedMap empty_map_of(const ExportSource& source);  // with no values; the source needs no reader
// What the user should know of a file of meshes, or of a map's file. Each is empty if there is nothing to say.
std::string missing_from_meshes(const Look& look);
std::string misplacement_in(const std::filesystem::path& path, const Grid& grid);

void export_map(const std::filesystem::path& path, const PlacedMap& placed, const Progress& progress = ignore_progress);

// The counterpart's atoms if there is one, else the molecule's.
void export_structure(const std::filesystem::path& path, const ExportSource& source);
void export_structure(const std::filesystem::path& path, const Structure& structure);
void export_table(const std::filesystem::path& path, const Table& table);

bool is_structure_name(const std::filesystem::path& path);

// Each refuses a name that its export could not write. `what` is for the message.
void require_mesh_name(const char* what, const std::filesystem::path& path);
void require_map_name(const char* what, const std::filesystem::path& path);
void require_structure_name(const char* what, const std::filesystem::path& path);

std::filesystem::path numbered(const std::filesystem::path& path, Index number);  // film.png becomes film-0001.png

}  // namespace molvolt
