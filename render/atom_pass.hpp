#pragma once

#include <memory>
#include <optional>
#include <tuple>

#include "engine/settings/look.hpp"
#include "render/program.hpp"
#include "render/render_view.hpp"

namespace molvolt {

// The AtomPass draws spheres and sticks, as flat shapes that their shaders make look round.
class AtomPass {
 public:
  // Of more than `most_atoms` atoms, unless that is 0, it draws a sample as larger spheres.
  void draw(const RenderView& data, const Look& look, const Mask& marked, const Viewpoint& viewpoint, bool multisampled,
            Index most_atoms);

 private:
  void upload_styles_and_bonds(const RenderData& data, const Look& look, const Mask& marked);

  gl::Program spheres_{"sphere.vert", "sphere.frag"}, sticks_{"stick.vert", "stick.frag"};
  gl::VertexArray no_attributes_;
  gl::Buffer styles_, bonds_, drawn_;
  gl::Texture atoms_texture_, styles_texture_, bonds_texture_, drawn_texture_;
  std::optional<std::tuple<std::shared_ptr<const Structure>, Mask, Mask, bool, bool, AtomStyle, Colouring>> uploaded_;
  Index bond_count_ = 0, drawn_count_ = 0;
};

}  // namespace molvolt
