#pragma once

#include <vector>

#include "render/program.hpp"
#include "render/texture_target.hpp"

namespace molvolt {

// Peels are pictures with depth, which are sorted and blended pixel by pixel. That is right however translucent things
// cross.
class Peels {
 public:
  static constexpr int kCount = 8;  // as in peels.frag; OpenGL 3.3 promises twice as many texture units

  TextureTarget& operator[](int peel) { return peels_[peel]; }
  void blend(const glm::vec4& background) const;  // into the bound framebuffer

 private:
  gl::Program program_{"screen.vert", "peels.frag"};
  gl::VertexArray no_attributes_;
  std::vector<TextureTarget> peels_ = std::vector<TextureTarget>(kCount);
};

}  // namespace molvolt
