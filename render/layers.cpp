#include "render/layers.hpp"

#include <fmt/format.h>

namespace molvolt {

void Layers::resize(glm::ivec2 size) {
  if (size == size_) return;
  const auto attach = [&](const gl::Texture& texture, GLint format, GLenum parts, GLenum attachment) {
    glBindTexture(GL_TEXTURE_2D, texture.id());
    glTexImage2D(GL_TEXTURE_2D, 0, format, size.x, size.y, 0, parts, GL_FLOAT, nullptr);
    for (const GLenum filter : {GL_TEXTURE_MIN_FILTER, GL_TEXTURE_MAG_FILTER})
      glTexParameteri(GL_TEXTURE_2D, filter, GL_NEAREST);
    glFramebufferTexture2D(GL_FRAMEBUFFER, attachment, GL_TEXTURE_2D, texture.id(), 0);
  };
  for (const Layer& layer : layers_) {
    glBindFramebuffer(GL_FRAMEBUFFER, layer.framebuffer.id());
    attach(layer.colour, GL_RGBA8, GL_RGBA, GL_COLOR_ATTACHMENT0);
    attach(layer.depth, GL_DEPTH_COMPONENT32F, GL_DEPTH_COMPONENT, GL_DEPTH_ATTACHMENT);
  }
  gl::check("making room for layers");
  size_ = size;
}

void Layers::begin(int layer) const {
  glBindFramebuffer(GL_FRAMEBUFFER, layers_[layer].framebuffer.id());
  glViewport(0, 0, size_.x, size_.y);
  glClearColor(0, 0, 0, 0);
  glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
}

void Layers::blend(const glm::vec4& background) const {
  const auto bind = [](int unit, GLuint texture) {
    glActiveTexture(GL_TEXTURE0 + unit);
    glBindTexture(GL_TEXTURE_2D, texture);
  };
  program_.use();
  program_.set("background", background);
  for (int n = 0; n < kCount; ++n) {
    bind(n, layers_[n].colour.id());
    bind(kCount + n, layers_[n].depth.id());
    program_.set(fmt::format("colours[{}]", n).c_str(), n);
    program_.set(fmt::format("depths[{}]", n).c_str(), kCount + n);
  }
  glBindVertexArray(no_attributes_.id());
  glDrawArrays(GL_TRIANGLES, 0, 6);
  for (int unit = 2 * kCount - 1; unit >= 0; --unit) bind(unit, 0);
  gl::check("blending layers");
}

}  // namespace molvolt
