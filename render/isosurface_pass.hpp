#pragma once

#include "engine/settings/look.hpp"
#include "render/program.hpp"
#include "render/render_view.hpp"

namespace molvolt {

// The IsosurfacePass draws the translucent isosurfaces. Only the layer nearest the viewer is blended in, so no
// triangles need sorting, and the many small surfaces around single atoms do not cloud the picture.
class IsosurfacePass {
 public:
  // Each triangle is drawn twice, for depth and then for colour. This does those draws from `first` to `end`.
  static Index draw_count(const MeshSize& mesh) { return 2 * mesh.triangles; }
  void draw(const RenderView& data, const Look& look, const Viewpoint& viewpoint, Index first, Index end) const;

 private:
  gl::Program depth_{"isosurface.vert", "depth_only.frag"}, colour_{"isosurface.vert", "isosurface.frag"};
  gl::VertexArray attributes_;
};

}  // namespace molvolt
