#pragma once

#include <limits>
#include <optional>

#include "engine/settings/camera.hpp"
#include "render/atom_pass.hpp"
#include "render/canvas.hpp"
#include "render/isosurface_pass.hpp"
#include "render/layers.hpp"
#include "render/line_pass.hpp"
#include "render/mesh_pass.hpp"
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
  Index most_atoms = 0;  // unless 0, the picture has less detail: about so many atoms, and any rough mesh
  Highlight highlight;
  Background background = Background::dark;
  std::optional<Tile> tile;  // to draw in place of the whole
  float line_pixels = 1;     // the width of contours and outlines
  bool operator==(const Shot&) const = default;
};

Viewpoint viewpoint_of(const RenderData& data, const Shot& shot);  // of the whole picture

// A SceneRenderer draws a RenderView into a picture of its own. A slow driver can do so a part at a time; the old
// picture stays until the new one is whole.
class SceneRenderer {
 public:
  static constexpr Index kAllAtOnce = std::numeric_limits<Index>::max();

  // The view's buffers must stay as they are until the picture is finished, or another is begun.
  void begin(const RenderView& data, const Shot& shot);
  void proceed(Index triangles = kAllAtOnce);
  void abandon() { job_.reset(); }
  bool is_drawing() const { return job_.has_value(); }

  const Canvas& picture() const { return picture_; }  // its colours are premultiplied by opacity

 private:
  struct Job {
    RenderView data;
    Shot shot;
    Viewpoint viewpoint;
    Index drawn = 0;
  };

  // Each returns whether the picture is whole.
  bool proceed_directly(Job& job, Index triangles);
  bool proceed_in_layers(Job& job);
  void draw_solids(const Job& job, const Viewpoint& viewpoint);

  AtomPass atoms_;
  IsosurfacePass isosurfaces_;
  SlicePass slice_;
  // These are made when first needed, since shaders take a while to compile.
  std::optional<MeshPass> meshes_;
  std::optional<LinePass> lines_;
  std::optional<Layers> layers_;
  Canvas work_, picture_;
  std::optional<Job> job_;
};

}  // namespace molvolt
