#include "render/line_pass.hpp"

namespace molvolt {

void LinePass::draw(const RenderView& data, const Look& look, const Viewpoint& viewpoint) const {
  if (data.lines == 0) return;
  gl::bind_buffer_texture(0, points_, GL_RGBA32F, data.buffers[kLinesPart]);
  program_.use(viewpoint);
  program_.set_colour_range(look.colour_range, potential_colours(look));
  program_.set("line_points", int{kLinePoints});
  program_.set("radius", static_cast<float>(length(data.grid.last_point() - data.grid.origin) / 1100));
  glBindVertexArray(no_attributes_.id());
  glDrawArraysInstanced(GL_TRIANGLE_STRIP, 0, 2 * (kLinePoints + 1), static_cast<GLsizei>(data.lines));
  gl::bind_buffer_texture(0, points_, GL_RGBA32F, 0);  // the buffer goes back to the worker later
  gl::check("drawing field lines");
}

}  // namespace molvolt
