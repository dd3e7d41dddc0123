#include "render/isosurface_pass.hpp"

#include <algorithm>
#include <cstddef>

#include "render/slice_pass.hpp"

namespace molvolt {
void IsosurfacePass::draw(const RenderView& data, const Look& look, const Viewpoint& viewpoint, Index first,
                          Index end) const {
  if (first >= end) return;
  const MeshSize& mesh = data.mesh;
  const auto draw_triangles = [&](Index earlier_draws, Index from, Index to) {
    from = std::max(from, first - earlier_draws);
    to = std::min(to, end - earlier_draws);
    if (from < to)
      glDrawElements(GL_TRIANGLES, static_cast<GLsizei>(3 * (to - from)), GL_UNSIGNED_INT,
                     gl::buffer_offset(from * Index{sizeof(Triangle)}));
  };
  glBindVertexArray(attributes_.id());
  glBindBuffer(GL_ARRAY_BUFFER, data.buffers[kVerticesPart]);
  glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, data.buffers[kTrianglesPart]);
  glVertexAttribPointer(0, 3, GL_FLOAT, GL_FALSE, sizeof(MeshVertex),
                        gl::buffer_offset(offsetof(MeshVertex, position)));
  glVertexAttribPointer(1, 3, GL_FLOAT, GL_FALSE, sizeof(MeshVertex), gl::buffer_offset(offsetof(MeshVertex, normal)));
  glEnableVertexAttribArray(0);
  glEnableVertexAttribArray(1);

  depth_.use(viewpoint);

  glColorMask(GL_FALSE, GL_FALSE, GL_FALSE, GL_FALSE);
  draw_triangles(0, 0, mesh.triangles);
  glColorMask(GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);

  colour_.use(viewpoint);
  colour_.set("eye", viewpoint.eye + viewpoint.backward * (viewpoint.is_orthographic() ? 1e4F : 0.0F));
  colour_.set("slice_plane", slice_plane(data.grid, look, viewpoint));
  colour_.set("slice_opacity", look.slice ? look.slice_opacity : 0.0F);
  colour_.set("grid_low", gl::to_glm(data.grid.origin));
  colour_.set("grid_high", gl::to_glm(data.grid.last_point()));
  colour_.set("opacity", look.isosurface_opacity);
  glDepthMask(GL_FALSE);
  colour_.set("colour", potential_colours(look).negative);
  draw_triangles(mesh.triangles, 0, mesh.negative_triangles);
  colour_.set("colour", potential_colours(look).positive);
  draw_triangles(mesh.triangles, mesh.negative_triangles, mesh.triangles);
  glDepthMask(GL_TRUE);

  gl::check("drawing isosurfaces");
}

}  // namespace molvolt
