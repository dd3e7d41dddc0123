#pragma once

#include "compute/io/mesh_files.hpp"
#include "engine/output/exports.hpp"

namespace molvolt {

// The surfaces, isosurfaces and cartoons on show, with the potential in the user's unit. `placement` takes them from
// the render data's coordinates to the file's.
std::vector<PaintedMesh> painted_meshes(const ExportSource& source, const Transform& placement);

}  // namespace molvolt
