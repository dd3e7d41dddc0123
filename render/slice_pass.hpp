#pragma once

#include "engine/output/slice_placement.hpp"
#include "render/program.hpp"
#include "render/render_view.hpp"

namespace molvolt {

// The SlicePass draws the slice, coloured by the potential, with its contours and arrows.
class SlicePass {
 public:
  void draw(const RenderView& data, const Look& look, const Viewpoint& viewpoint) const;

 private:
  gl::Program program_{"slice.vert", "slice.frag"};
  gl::VertexArray no_attributes_;
};

}  // namespace molvolt
