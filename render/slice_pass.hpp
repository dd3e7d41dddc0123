#pragma once

#include "engine/settings/look.hpp"
#include "render/program.hpp"
#include "render/render_view.hpp"

namespace molvolt {

// A SlicePlacement says where the slice lies in the scene.
struct SlicePlacement {
  glm::vec3 centre, normal;
  float radius;  // reaches every corner of the grid
  float reach;   // how far an offset of 1 moves the slice
};

SlicePlacement place_slice(const Grid& grid, const Look& look, const Viewpoint& viewpoint);

// The slice's plane as (normal, offset), with the viewer on its positive side.
glm::vec4 slice_plane(const Grid& grid, const Look& look, const Viewpoint& viewpoint);

// The SlicePass draws the slice, coloured by the potential, with its contours and arrows.
class SlicePass {
 public:
  void draw(const RenderView& data, const Look& look, const Viewpoint& viewpoint) const;

 private:
  gl::Program program_{"slice.vert", "slice.frag"};
  gl::VertexArray no_attributes_;
};

}  // namespace molvolt
