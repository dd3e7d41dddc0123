#include "render/atom_pass.hpp"

#include <vector>

#include "engine/output/palette.hpp"

namespace molvolt {

void AtomPass::upload_styles_and_bonds(const RenderData& data, const Look& look, const Mask& marked) {
  const std::vector<glm::vec4> styles = atom_styles(*data.structure, data.drawn, look, marked);
  std::vector<AtomPair> bonds;
  for (const auto& [i, j, order] : data.structure->bonds)
    if (styles[i].w != 0 && styles[j].w != 0) bonds.push_back({i, j});
  std::vector<int> drawn;
  for (int i = 0; i < std::ssize(styles); ++i)
    if (styles[i].w > 0) drawn.push_back(i);
  drawn_count_ = std::ssize(drawn);
  gl::fill(drawn_, drawn);
  gl::fill(styles_, styles);
  gl::fill(bonds_, bonds);
  bond_count_ = look.atom_style == AtomStyle::ball_and_stick ? std::ssize(bonds) : 0;
}

void AtomPass::draw(const RenderView& data, const Look& look, const Mask& marked, const Viewpoint& viewpoint,
                    bool multisampled, Index most_atoms) {
  constexpr float kStickRadius = 0.16F;  // Å
  const Structure& structure = *data.structure;
  if (structure.atoms.empty()) return;
  const std::tuple subject{data.structure, data.drawn,      marked,        look.atoms,
                           look.cartoon,   look.atom_style, look.colouring};
  if (uploaded_ != subject) {
    uploaded_.reset();
    upload_styles_and_bonds(data, look, marked);
    uploaded_ = subject;
  }
  // Odd, and no multiple of three, so that a sample of water has both its elements.
  Index stride = most_atoms > 0 ? std::max<Index>(ceil_div(drawn_count_, most_atoms), 1) : 1;
  while (stride % 2 == 0 || stride % 3 == 0) ++stride;
  gl::bind_buffer_texture(3, drawn_texture_, GL_R32I, drawn_.id());
  gl::bind_buffer_texture(2, bonds_texture_, GL_RG32I, bonds_.id());
  gl::bind_buffer_texture(1, styles_texture_, GL_RGBA32F, styles_.id());
  gl::bind_buffer_texture(0, atoms_texture_, GL_RGBA32F, data.buffers[kAtomsPart]);
  glBindVertexArray(no_attributes_.id());

  spheres_.use(viewpoint);
  spheres_.set("styles", 1);
  spheres_.set("drawn", 3);
  spheres_.set("stride", static_cast<int>(stride));
  spheres_.set("smooth_rim", multisampled ? 1 : 0);
  for (const GLenum mode : {GL_SAMPLE_ALPHA_TO_COVERAGE, GL_SAMPLE_ALPHA_TO_ONE}) glEnable(mode);
  glDrawArrays(GL_TRIANGLES, 0, static_cast<GLsizei>(6 * ceil_div(drawn_count_, stride)));
  for (const GLenum mode : {GL_SAMPLE_ALPHA_TO_COVERAGE, GL_SAMPLE_ALPHA_TO_ONE}) glDisable(mode);

  sticks_.use(viewpoint);
  sticks_.set("styles", 1);
  sticks_.set("bonds", 2);
  sticks_.set("radius", kStickRadius);
  if (stride == 1) glDrawArrays(GL_TRIANGLES, 0, static_cast<GLsizei>(6 * bond_count_));
  gl::bind_buffer_texture(0, atoms_texture_, GL_RGBA32F, 0);  // the buffer goes back to the worker later
  gl::check("drawing atoms");
}

}  // namespace molvolt
