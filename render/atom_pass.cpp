#include "render/atom_pass.hpp"

#include <vector>

#include "compute/model/elements.hpp"

namespace molvolt {
namespace {

constexpr float kBallScale = 0.22F;    // of the van der Waals radius
constexpr float kStickRadius = 0.16F;  // Å

glm::vec3 colour_of(std::uint8_t element) {
  switch (element) {
    case 1: return {0.95F, 0.95F, 0.95F};
    case 6: return {0.62F, 0.64F, 0.62F};
    case 7: return {0.30F, 0.42F, 0.95F};
    case 8: return {0.95F, 0.25F, 0.22F};
    case 15: return {1.00F, 0.58F, 0.15F};
    case 16: return {0.96F, 0.84F, 0.25F};
    case 9:
    case 17:
    case 35:
    case 53: return {0.35F, 0.85F, 0.40F};
    default: return is_metal(element) ? glm::vec3(0.70F, 0.48F, 0.92F) : glm::vec3(0.95F, 0.55F, 0.75F);
  }
}

void bind(int unit, const gl::Texture& texture, GLenum format, GLuint buffer) {
  glActiveTexture(GL_TEXTURE0 + unit);
  glBindTexture(GL_TEXTURE_BUFFER, texture.id());
  glTexBuffer(GL_TEXTURE_BUFFER, format, buffer);
}

}  // namespace

void AtomPass::upload_styles_and_bonds(const Structure& structure) {
  std::vector<glm::vec4> styles;
  styles.reserve(structure.atoms.size());
  for (const Atom& atom : structure.atoms) {
    const float marked = std::ssize(styles) < structure.charged() ? 0 : 0.8F;
    styles.emplace_back(glm::mix(colour_of(atom.element), kUnchargedColour, marked),
                        van_der_waals_radius(atom.element));
  }
  gl::set_storage(styles_, std::ssize(styles) * Index{sizeof(glm::vec4)}, styles.data(), GL_STATIC_DRAW);
  gl::set_storage(bonds_, std::ssize(structure.bonds) * Index{sizeof(AtomPair)}, structure.bonds.data(),
                  GL_STATIC_DRAW);
}

void AtomPass::draw(const FrameView& frame, const Look& look, const Viewpoint& viewpoint) {
  const Structure& structure = *frame.structure;
  if (structure.atoms.empty()) return;
  if (uploaded_ != frame.structure) upload_styles_and_bonds(structure);
  uploaded_ = frame.structure;
  bind(2, bonds_texture_, GL_RG32I, bonds_.id());
  bind(1, styles_texture_, GL_RGBA32F, styles_.id());
  bind(0, atoms_texture_, GL_RGBA32F, frame.atoms);
  glBindVertexArray(no_attributes_.id());

  const bool with_sticks = look.atom_style == AtomStyle::ball_and_stick;
  spheres_.use(viewpoint);
  spheres_.set("styles", 1);
  spheres_.set("first_marked", static_cast<int>(structure.charged()));
  spheres_.set("radius_scale", with_sticks ? kBallScale : 1.0F);
  glEnable(GL_SAMPLE_ALPHA_TO_COVERAGE);
  glDrawArrays(GL_TRIANGLES, 0, static_cast<GLsizei>(6 * structure.atoms.size()));
  glDisable(GL_SAMPLE_ALPHA_TO_COVERAGE);

  if (with_sticks) {
    sticks_.use(viewpoint);
    sticks_.set("styles", 1);
    sticks_.set("bonds", 2);
    sticks_.set("radius", kStickRadius);
    glDrawArrays(GL_TRIANGLES, 0, static_cast<GLsizei>(6 * structure.bonds.size()));
  }
  bind(0, atoms_texture_, GL_RGBA32F, 0);  // the buffer goes back to the worker later
  gl::check("drawing atoms");
}

}  // namespace molvolt
