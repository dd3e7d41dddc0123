#include "render/canvas.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace molvolt {

void Canvas::resize(glm::ivec2 size, int samples) {
  if (size == size_ && samples == samples_) return;
  if (const int most = gl::limit(GL_MAX_RENDERBUFFER_SIZE); std::max(size.x, size.y) > most)
    throw std::runtime_error(fmt::format("this OpenGL driver draws at most {0} × {0} pixels", most));

  size_ = {};  // stays so if the memory cannot be had
  glBindFramebuffer(GL_FRAMEBUFFER, framebuffer_.id());
  const auto attach = [&](const gl::Renderbuffer& buffer, GLenum format, GLenum attachment) {
    glBindRenderbuffer(GL_RENDERBUFFER, buffer.id());
    glRenderbufferStorageMultisample(GL_RENDERBUFFER, samples > 1 ? samples : 0, format, size.x, size.y);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, attachment, GL_RENDERBUFFER, buffer.id());
  };
  attach(colour_, GL_RGBA8, GL_COLOR_ATTACHMENT0);
  attach(depth_, GL_DEPTH_COMPONENT24, GL_DEPTH_ATTACHMENT);
  gl::check("making room for the picture");
  if (glCheckFramebufferStatus(GL_FRAMEBUFFER) != GL_FRAMEBUFFER_COMPLETE)
    throw std::runtime_error(fmt::format("OpenGL cannot draw a picture of {} × {} pixels", size.x, size.y));
  size_ = size;
  samples_ = samples;
}

void Canvas::bind() const {
  glBindFramebuffer(GL_FRAMEBUFFER, framebuffer_.id());
  glViewport(0, 0, size_.x, size_.y);
}

void Canvas::copy_to(GLuint framebuffer, glm::ivec2 corner) const {
  glBindFramebuffer(GL_READ_FRAMEBUFFER, framebuffer_.id());
  glBindFramebuffer(GL_DRAW_FRAMEBUFFER, framebuffer);
  const glm::ivec2 end = corner + size_;
  glBlitFramebuffer(0, 0, size_.x, size_.y, corner.x, corner.y, end.x, end.y, GL_COLOR_BUFFER_BIT, GL_NEAREST);
  glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
  gl::check("copying the picture");
}

Image read_pixels(glm::ivec2 size, int channels) {
  Image image{size.x, size.y, std::vector<std::uint8_t>(Index{channels} * size.x * size.y), channels};
  glPixelStorei(GL_PACK_ALIGNMENT, 1);
  glReadPixels(0, 0, size.x, size.y, channels == 4 ? GL_RGBA : GL_RGB, GL_UNSIGNED_BYTE, image.bytes.data());
  gl::check("reading the picture");
  return image;
}

}  // namespace molvolt
