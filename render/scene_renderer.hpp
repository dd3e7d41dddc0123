#pragma once

#include <limits>
#include <optional>

#include "engine/settings/camera.hpp"
#include "render/atom_pass.hpp"
#include "render/canvas.hpp"
#include "render/isosurface_pass.hpp"
#include "render/light_maps.hpp"
#include "render/line_pass.hpp"
#include "render/mesh_pass.hpp"
#include "render/peels.hpp"
#include "render/slice_pass.hpp"

namespace molvolt {

// A Tile is a part of a larger picture, in pixels from that picture's lower left corner.
struct Tile {
  glm::ivec2 corner, size;
  bool operator==(const Tile&) const = default;
};

// A Shot says how to draw a RenderView: with what look and camera, and at what size and quality.
struct Shot {
  Look look;
  Camera camera;
  glm::ivec2 size;
  bool antialiased = true;
  bool has_light_maps = true;  // for the ambient occlusion, shadows and silhouettes that the look asks for
  Index most_atoms = 0;        // unless 0, the picture has less detail: about so many atoms, and any rough mesh
  Highlight highlight;
  Background background = Background::dark;
  std::optional<Tile> tile;  // to draw in place of the whole
  float line_pixels = 1;     // the width of contours and outlines
  bool operator==(const Shot&) const = default;
};

// Of the whole picture, in the data's own coordinates.
Viewpoint viewpoint_of(const RenderData& data, const Shot& shot);

// A SceneRenderer draws some RenderViews into one picture of its own. A slow driver can do so a part at a time; the old
// picture stays until the new one is whole.
class SceneRenderer {
 public:
  static constexpr Index kAllAtOnce = std::numeric_limits<Index>::max();

  // The views' buffers must stay as they are until the picture is finished, or another is begun. Only the first view
  // has a slice. The tiles of one picture must come in turn, from the one at its corner.
  void begin(std::span<const RenderView> views, const Shot& shot);
  void proceed(Index triangles = kAllAtOnce);
  void abandon() { job_.reset(); }
  bool is_drawing() const { return job_.has_value(); }

  const Canvas& picture() const { return picture_; }  // its colours are premultiplied by opacity

 private:
  struct Job {
    std::vector<RenderView> views;
    Shot shot;
    Shading shading;  // of the tile
    bool lacks_light_maps;
    Index drawn = 0;
  };

  // Each returns whether the picture is whole.
  bool proceed_directly(Job& job, Index triangles);
  bool proceed_in_peels(Job& job);

  void make_light_maps(Job& job);
  void draw_atoms_and_cartoons(const Job& job, const Shading& shading, bool are_opaque);
  void draw_surfaces(const Job& job, const Shading& shading, bool are_opaque);
  void draw_through_surfaces(const Job& job, const Shading& shading);
  void draw_solids(const Job& job, const Shading& shading);
  void draw_slice_and_membranes(const Job& job, const Shading& shading);
  Index draw_isosurfaces(const Job& job, const Look& look, const Shading& shading, Index first, Index end);

  AtomPass atoms_;
  IsosurfacePass isosurfaces_;
  SlicePass slice_;
  // These are made when first needed, since shaders take a while to compile.
  std::optional<MeshPass> meshes_;
  std::optional<LinePass> lines_;
  std::optional<Peels> peels_;
  std::optional<LightMaps> light_maps_;
  std::vector<MoleculeBuffers> molecules_;  // one for each view
  Canvas work_, picture_;
  std::optional<Job> job_;
};

}  // namespace molvolt
