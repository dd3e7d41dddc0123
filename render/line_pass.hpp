#pragma once

#include "engine/settings/look.hpp"
#include "render/program.hpp"
#include "render/render_view.hpp"

namespace molvolt {

// The LinePass draws field lines, as ribbons that face the viewer, each with an arrowhead.
class LinePass {
 public:
  void draw(const RenderView& data, const Look& look, const Viewpoint& viewpoint) const;

 private:
  gl::Program program_{"line.vert", "line.frag"};
  gl::VertexArray no_attributes_;
  gl::Texture points_;
};

}  // namespace molvolt
