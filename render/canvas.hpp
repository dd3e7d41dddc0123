#pragma once

#include "compute/core/image.hpp"
#include "render/gl.hpp"

namespace molvolt {

// A Canvas is an off-screen picture with depth. With more than one sample a pixel it must be copied to be read.
class Canvas {
 public:
  void resize(glm::ivec2 size, int samples);  // loses the picture, unless nothing changes
  void bind() const;                          // for drawing and reading, over its whole size
  void copy_to(GLuint framebuffer, glm::ivec2 corner) const;

  glm::ivec2 size() const { return size_; }
  GLuint id() const { return framebuffer_.id(); }

 private:
  gl::Framebuffer framebuffer_;
  gl::Renderbuffer colour_, depth_;
  glm::ivec2 size_{0};
  int samples_ = 0;
};

// Reads the bound framebuffer.
Image read_pixels(glm::ivec2 size, int channels = 3);

}  // namespace molvolt
