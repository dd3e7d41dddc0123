#include "render/line_pass.hpp"

namespace molvolt {

void LinePass::draw(const FrameView& frame, const Look& look, const Viewpoint& viewpoint) const {
  if (frame.lines == 0) return;
  gl::bind_buffer_texture(0, points_, GL_RGBA32F, frame.buffers[kLinesPart]);
  program_.use(viewpoint);
  program_.set_colour_range(look.colour_range);
  program_.set("line_points", int{kLinePoints});
  program_.set("radius", static_cast<float>(length(frame.grid.last_point() - frame.grid.origin) / 1100));
  glBindVertexArray(no_attributes_.id());
  glDrawArraysInstanced(GL_TRIANGLE_STRIP, 0, 2 * (kLinePoints + 1), static_cast<GLsizei>(frame.lines));
  gl::bind_buffer_texture(0, points_, GL_RGBA32F, 0);  // the buffer goes back to the worker later
  gl::check("drawing field lines");
}

}  // namespace molvolt
