#pragma once

#include <filesystem>

#include "compute/io/table.hpp"
#include "engine/pipeline/render_data.hpp"
#include "engine/settings/settings.hpp"

// Files made from a finished frame, for the window and the commands alike. All are in the input's coordinates.
namespace molvolt {

struct ExportSource {
  const Document& document;
  const Settings& settings;
  const RenderData& data;  // that has the measures
  PartReader read;

  Vec3d centre() const { return data.measures->centre; }
  const Counterpart* other() const { return data.measures->other.get(); }
};

bool is_mesh_name(const std::filesystem::path& path);

// The surface, isosurfaces and cartoon that are on show, as .ply or .glb.
void export_meshes(const std::filesystem::path& path, const ExportSource& source);
void export_map(const std::filesystem::path& path, const ExportSource& source);
// The counterpart's atoms if there is one, else the molecule's.
void export_structure(const std::filesystem::path& path, const ExportSource& source);
void export_table(const std::filesystem::path& path, const Table& table);

// Each refuses a name that its export could not write. `what` is for the message.
void require_mesh_name(const char* what, const std::filesystem::path& path);
void require_map_name(const char* what, const std::filesystem::path& path);
void require_structure_name(const char* what, const std::filesystem::path& path);

std::filesystem::path numbered(const std::filesystem::path& path, Index number);  // film.png becomes film-0001.png

}  // namespace molvolt
