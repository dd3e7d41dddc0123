#include "render/texture_target.hpp"

namespace molvolt {

void TextureTarget::begin(glm::ivec2 size) {
  glBindFramebuffer(GL_FRAMEBUFFER, framebuffer_.id());
  const auto attach = [&](const gl::Texture& texture, GLint format, GLenum parts, GLenum attachment) {
    glActiveTexture(GL_TEXTURE0);
    glBindTexture(GL_TEXTURE_2D, texture.id());
    glTexImage2D(GL_TEXTURE_2D, 0, format, size.x, size.y, 0, parts, GL_FLOAT, nullptr);
    for (const GLenum filter : {GL_TEXTURE_MIN_FILTER, GL_TEXTURE_MAG_FILTER})
      glTexParameteri(GL_TEXTURE_2D, filter, GL_NEAREST);
    glFramebufferTexture2D(GL_FRAMEBUFFER, attachment, GL_TEXTURE_2D, texture.id(), 0);
    glBindTexture(GL_TEXTURE_2D, 0);
  };
  if (size != size_) {
    size_ = {};  // stays so if the memory cannot be had
    attach(colour_, format_, GL_RGBA, GL_COLOR_ATTACHMENT0);
    attach(depth_, GL_DEPTH_COMPONENT32F, GL_DEPTH_COMPONENT, GL_DEPTH_ATTACHMENT);
    gl::check("making room for a pass");
    size_ = size;
  }
  glViewport(0, 0, size.x, size.y);
  glClearColor(0, 0, 0, 0);
  glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
}

}  // namespace molvolt
