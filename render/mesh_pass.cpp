#include "render/mesh_pass.hpp"

#include <cstddef>

namespace molvolt {

void MeshPass::draw_triangles(GLuint vertices, GLuint triangles, const MeshSize& before, Index count) const {
  glBindVertexArray(attributes_.id());
  glBindBuffer(GL_ARRAY_BUFFER, vertices);
  glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, triangles);
  glVertexAttribPointer(0, 4, GL_FLOAT, GL_FALSE, sizeof(SurfaceVertex),
                        gl::buffer_offset(offsetof(SurfaceVertex, position)));
  glVertexAttribPointer(1, 4, GL_FLOAT, GL_FALSE, sizeof(SurfaceVertex),
                        gl::buffer_offset(offsetof(SurfaceVertex, normal)));
  glVertexAttribIPointer(2, 1, GL_INT, sizeof(SurfaceVertex), gl::buffer_offset(offsetof(SurfaceVertex, atom)));
  for (const int attribute : {0, 1, 2}) glEnableVertexAttribArray(attribute);
  glDrawElementsBaseVertex(GL_TRIANGLES, static_cast<GLsizei>(3 * count), GL_UNSIGNED_INT,
                           gl::buffer_offset(before.triangles * Index{sizeof(Triangle)}),
                           static_cast<GLint>(before.vertices));
  gl::check("drawing a mesh");
}

void MeshPass::draw_surface(const RenderView& data, std::size_t piece, const MoleculeBuffers::SurfaceStyle& style,
                            const Look& look, float mark_level, const Shading& shading) const {
  if (data.surfaces[piece].triangles == 0) return;
  MeshSize before;
  for (const MeshSize& earlier : std::span(data.surfaces).first(piece))
    before = {before.vertices + earlier.vertices, 0, before.triangles + earlier.triangles};
  const bool is_styled = style.has_colours || style.has_marks;
  gl::bind_buffer_texture(0, styles_texture_, GL_RGBA32F, is_styled ? style.styles.id() : 0);

  surface_program_.use(shading);
  const ColourScale scale = colour_scale(data.surface_scale, look);
  surface_program_.set_colour_range(scale.range, scale.colours);
  surface_program_.set("styled", is_styled ? 1 : 0);
  surface_program_.set("has_atom_colours", style.has_colours && !data.surface_scale ? 1 : 0);
  surface_program_.set("has_marks", style.has_marks ? 1 : 0);
  surface_program_.set("mark_level", mark_level);
  surface_program_.set("mark_colour", kMarkColour);
  surface_program_.set("unknown_colour", kUnknownColour);
  surface_program_.set("opacity", style.opacity);
  // A pocket that the slab has opened is no longer as closed as its vertices say.
  surface_program_.set("occlusion", !look.occlusion ? 0.0F : look.slab ? 0.25F : 1.0F);
  surface_program_.set("is_capped", shading.cap_z && style.opacity == 1 ? 1 : 0);
  surface_program_.set("cap_z", shading.cap_z.value_or(0));
  surface_program_.set("cap_colour", kCapColour);
  if (style.opacity == 1 && !look.slab && !look.clip) glEnable(GL_CULL_FACE);  // its inside cannot be seen
  draw_triangles(data.buffers[kSurfaceVerticesPart], data.buffers[kSurfaceTrianglesPart], before,
                 data.surfaces[piece].triangles);
  glDisable(GL_CULL_FACE);
}

void MeshPass::draw(const MoleculeBuffers::Mesh& mesh, const Shading& shading) const {
  if (mesh.triangle_count == 0) return;
  gl::bind_buffer_texture(0, styles_texture_, GL_RGBA32F, mesh.colours.id());
  cartoon_program_.use(shading);
  cartoon_program_.set("styled", 1);
  cartoon_program_.set("opacity", mesh.opacity);
  cartoon_program_.set("is_flat", mesh.is_flat ? 1 : 0);
  draw_triangles(mesh.vertices.id(), mesh.triangles.id(), {}, mesh.triangle_count);
}

}  // namespace molvolt
