#pragma once

#include "render/gl.hpp"

namespace molvolt {

// A TextureTarget is an off-screen picture whose colours and depths a shader can read.
class TextureTarget {
 public:
  explicit TextureTarget(GLint colour_format = GL_RGBA8) : format_(colour_format) {}

  void begin(glm::ivec2 size);  // binds it, cleared to zeros
  GLuint colour() const { return colour_.id(); }
  GLuint depth() const { return depth_.id(); }

 private:
  GLint format_;
  gl::Framebuffer framebuffer_;
  gl::Texture colour_, depth_;
  glm::ivec2 size_{0};
};

}  // namespace molvolt
