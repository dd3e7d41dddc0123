#pragma once

#include <limits>
#include <optional>

#include "render/atom_pass.hpp"
#include "render/camera.hpp"
#include "render/canvas.hpp"
#include "render/slice_pass.hpp"
#include "render/surface_pass.hpp"

namespace molvolt {

struct Shot {
  Look look;
  Camera camera;
  glm::ivec2 size;
  bool antialiased = true;
  bool operator==(const Shot&) const = default;
};

// Draws a frame's atoms, isosurfaces and slice into a picture of its own. A slow driver can do so a
// part at a time; the old picture stays until the new one is whole.
class SceneRenderer {
 public:
  static constexpr Index kAllAtOnce = std::numeric_limits<Index>::max();

  // The frame's buffers must stay as they are until the picture is finished, or another is begun.
  void begin(const FrameView& frame, const Shot& shot);
  void proceed(Index triangles = kAllAtOnce);
  bool is_drawing() const { return job_.has_value(); }

  const Canvas& picture() const { return picture_; }

 private:
  struct Job {
    FrameView frame;
    Shot shot;
    Viewpoint viewpoint;
    Index drawn = 0;
  };

  void draw_atoms_and_slice(const Job& job);
  void finish(glm::ivec2 size);

  AtomPass atoms_;
  SurfacePass surfaces_;
  SlicePass slice_;
  Canvas work_, picture_;
  std::optional<Job> job_;
};

}  // namespace molvolt
