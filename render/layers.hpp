#pragma once

#include <array>

#include "render/program.hpp"

namespace molvolt {

// Layers are pictures with depth, which are sorted and blended pixel by pixel. That is right however translucent things
// cross.
class Layers {
 public:
  static constexpr int kCount = 7;  // as in layers.frag

  void resize(glm::ivec2 size);
  void begin(int layer) const;  // binds it, cleared
  GLuint depth(int layer) const { return layers_[layer].depth.id(); }
  void blend(const glm::vec4& background) const;  // into the bound framebuffer

 private:
  struct Layer {
    gl::Framebuffer framebuffer;
    gl::Texture colour, depth;
  };

  gl::Program program_{"layers.vert", "layers.frag"};
  gl::VertexArray no_attributes_;
  std::array<Layer, kCount> layers_;
  glm::ivec2 size_{0};
};

}  // namespace molvolt
