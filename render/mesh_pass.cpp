#include "render/mesh_pass.hpp"

#include <cstddef>

namespace molvolt {

void MeshPass::draw(GLuint vertices, GLuint triangles, Index count) const {
  glBindVertexArray(attributes_.id());
  glBindBuffer(GL_ARRAY_BUFFER, vertices);
  glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, triangles);
  glVertexAttribPointer(0, 4, GL_FLOAT, GL_FALSE, sizeof(SurfaceVertex),
                        gl::buffer_offset(offsetof(SurfaceVertex, position)));
  glVertexAttribPointer(1, 4, GL_FLOAT, GL_FALSE, sizeof(SurfaceVertex),
                        gl::buffer_offset(offsetof(SurfaceVertex, normal)));
  glVertexAttribIPointer(2, 1, GL_INT, sizeof(SurfaceVertex), gl::buffer_offset(offsetof(SurfaceVertex, atom)));
  for (const int attribute : {0, 1, 2}) glEnableVertexAttribArray(attribute);
  glDrawElements(GL_TRIANGLES, static_cast<GLsizei>(3 * count), GL_UNSIGNED_INT, nullptr);
  gl::check("drawing a mesh");
}

void MeshPass::draw_surface(const RenderView& data, const Look& look, const Highlight& highlight,
                            const Viewpoint& viewpoint, GLuint behind) {
  if (data.surface.triangles == 0) return;
  if (std::exchange(marked_, highlight.atoms) != highlight.atoms && marked_)
    gl::fill(marks_, std::vector<float>(marked_->begin(), marked_->end()));
  glActiveTexture(GL_TEXTURE1);
  glBindTexture(GL_TEXTURE_2D, behind);
  gl::bind_buffer_texture(0, styles_texture_, GL_R32F, marked_ ? marks_.id() : 0);

  surface_program_.use(viewpoint);
  const ColourScale scale = colour_scale(data.surface_scale, look);
  surface_program_.set_colour_range(scale.range, scale.colours);
  surface_program_.set("styled", marked_ ? 1 : 0);
  surface_program_.set("mark_level", highlight.level);
  surface_program_.set("mark_colour", kMarkColour);
  surface_program_.set("unknown_colour", kUnknownColour);
  surface_program_.set("opacity", look.surface_opacity);
  surface_program_.set("occlusion", look.occlusion ? 1.0F : 0.0F);
  surface_program_.set("peeling", behind != 0 ? 1 : 0);
  surface_program_.set("peeled", 1);
  draw(data.buffers[kSurfaceVerticesPart], data.buffers[kSurfaceTrianglesPart], data.surface.triangles);
}

void MeshPass::draw_cartoon(const RenderData& data, const Look& look, const Viewpoint& viewpoint) {
  if (const std::tuple subject{data.structure, data.drawn, look.colouring};
      std::exchange(styled_, subject) != subject) {
    std::vector<glm::vec4> colours;
    for (const glm::vec3& colour :
         cartoon_colours(*data.structure, cartoon_.emplace(*data.structure, data.drawn), look.colouring))
      colours.emplace_back(colour, 1);
    gl::fill(colours_, colours);
    built_.reset();
  }
  if (std::exchange(built_, data.atoms) != data.atoms) {
    const SurfaceMesh mesh = cartoon_.value().mesh(*data.atoms);
    gl::fill(vertices_, mesh.vertices);
    gl::fill(triangles_, mesh.triangles);
    triangle_count_ = std::ssize(mesh.triangles);
  }
  if (triangle_count_ == 0) return;
  gl::bind_buffer_texture(0, styles_texture_, GL_RGBA32F, colours_.id());
  cartoon_program_.use(viewpoint);
  cartoon_program_.set("styled", 1);
  draw(vertices_.id(), triangles_.id(), triangle_count_);
}

}  // namespace molvolt
