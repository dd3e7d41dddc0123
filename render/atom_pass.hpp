#pragma once

#include <memory>

#include "render/frame_view.hpp"
#include "render/look.hpp"
#include "render/program.hpp"

namespace molvolt {

// Spheres and sticks, as flat shapes that their shaders make look round.
class AtomPass {
 public:
  void draw(const FrameView& frame, const Look& look, const Viewpoint& viewpoint);

 private:
  void upload_styles_and_bonds(const Structure& structure);

  gl::Program spheres_{"sphere.vert", "sphere.frag"}, sticks_{"stick.vert", "stick.frag"};
  gl::VertexArray no_attributes_;
  gl::Buffer styles_, bonds_;
  gl::Texture atoms_texture_, styles_texture_, bonds_texture_;
  std::shared_ptr<const Structure> uploaded_;
};

}  // namespace molvolt
