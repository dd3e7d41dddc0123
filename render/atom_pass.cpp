#include "render/atom_pass.hpp"

namespace molvolt {

// The program must be in use.
void AtomPass::draw_shapes(const gl::Program& program, GLuint places, const MoleculeBuffers::Atoms& atoms, Index count,
                           const Shading& shading, float opacity) const {
  const bool is_sticks = &program == &sticks_;
  is_sticks ? gl::bind_buffer_texture(2, bonds_texture_, GL_RG32I, atoms.bonds.id())
            : gl::bind_buffer_texture(2, drawn_texture_, GL_R32I, atoms.drawn.id());
  gl::bind_buffer_texture(1, styles_texture_, GL_RGBA32F, atoms.styles.id());
  gl::bind_buffer_texture(0, atoms_texture_, GL_RGBA32F, places);
  glBindVertexArray(no_attributes_.id());
  program.set("styles", 1);
  program.set(is_sticks ? "bonds" : "drawn", 2);
  program.set("opacity", opacity);
  program.set("smooth_rim", shading.is_multisampled ? 1 : 0);
  for (const GLenum mode : {GL_SAMPLE_ALPHA_TO_COVERAGE, GL_SAMPLE_ALPHA_TO_ONE})
    if (shading.is_multisampled) glEnable(mode);
  glDrawArrays(GL_TRIANGLES, 0, static_cast<GLsizei>(6 * count));
  for (const GLenum mode : {GL_SAMPLE_ALPHA_TO_COVERAGE, GL_SAMPLE_ALPHA_TO_ONE}) glDisable(mode);
  gl::bind_buffer_texture(0, atoms_texture_, GL_RGBA32F, 0);  // the buffer may go back to the worker later
  gl::check("drawing atoms");
}

void AtomPass::draw(const RenderView& data, const MoleculeBuffers::AtomSet& set, const Shading& shading,
                    Index most_atoms) const {
  const MoleculeBuffers::Atoms& atoms = set.atoms;
  if (atoms.drawn_count == 0) return;
  // Odd, and no multiple of three, so that a sample of water has both its elements.
  Index stride = most_atoms > 0 ? std::max<Index>(ceil_div(atoms.drawn_count, most_atoms), 1) : 1;
  while (stride % 2 == 0 || stride % 3 == 0) ++stride;
  spheres_.use(shading);
  spheres_.set("stride", static_cast<int>(stride));
  draw_shapes(spheres_, data.buffers[kAtomsPart], atoms, ceil_div(atoms.drawn_count, stride), shading, set.opacity);
  if (stride > 1) return;
  draw(set.multiple_bonds, shading, set.opacity);
  if (atoms.bond_count == 0) return;
  sticks_.use(shading);
  sticks_.set("radius", set.stick_radius);
  draw_shapes(sticks_, data.buffers[kAtomsPart], atoms, atoms.bond_count, shading, set.opacity);
}

void AtomPass::draw(const MoleculeBuffers::LooseSticks& sticks, const Shading& shading, float opacity) const {
  if (sticks.atoms.bond_count == 0) return;
  sticks_.use(shading);
  sticks_.set("radius", 0.0F);
  draw_shapes(sticks_, sticks.ends.id(), sticks.atoms, sticks.atoms.bond_count, shading, opacity);
}

}  // namespace molvolt
