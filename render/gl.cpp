#include "render/gl.hpp"

#include <fmt/format.h>

#include <filesystem>
#include <mutex>

#include "compute/core/errors.hpp"

namespace molvolt::gl {

void load_functions(GLADloadproc find) {
  // libglvnd's entry points serve every context, and other threads may be using them.
  static std::mutex loading;
  const std::scoped_lock lock(loading);
  if (GLAD_GL_VERSION_3_3 != 0) return;
  if (gladLoadGLLoader(find) == 0 || GLAD_GL_VERSION_3_3 == 0) throw NoOpenGl("the driver has no OpenGL 3.3");
}

std::string renderer_name() { return reinterpret_cast<const char*>(glGetString(GL_RENDERER)); }

bool renders_in_software() {
  const std::string name = renderer_name();
  return name.starts_with("llvmpipe") || name.starts_with("softpipe");
}

int limit(GLenum name) {
  GLint value = 0;
  glGetIntegerv(name, &value);
  check("asking for a limit");
  return value;
}

void check(const char* work, std::source_location where) {
  const GLenum error = glGetError();
  if (error == GL_NO_ERROR) return;
  if (error == GL_OUT_OF_MEMORY) throw OutOfMemory(fmt::format("OpenGL ran out of memory while {}", work));
  throw std::runtime_error(fmt::format("{}:{}: OpenGL error {:#x} while {}",
                                       std::filesystem::path(where.file_name()).filename().string(), where.line(),
                                       error, work));
}

GLuint create(Kind kind) {
  GLuint id = 0;
  switch (kind) {
    case Kind::buffer: glGenBuffers(1, &id); break;
    case Kind::texture: glGenTextures(1, &id); break;
    case Kind::vertex_array: glGenVertexArrays(1, &id); break;
    case Kind::framebuffer: glGenFramebuffers(1, &id); break;
    case Kind::renderbuffer: glGenRenderbuffers(1, &id); break;
    case Kind::program: id = glCreateProgram(); break;
  }
  check("creating an object");
  return id;
}

void destroy(Kind kind, GLuint id) noexcept {
  switch (kind) {
    case Kind::buffer: glDeleteBuffers(1, &id); break;
    case Kind::texture: glDeleteTextures(1, &id); break;
    case Kind::vertex_array: glDeleteVertexArrays(1, &id); break;
    case Kind::framebuffer: glDeleteFramebuffers(1, &id); break;
    case Kind::renderbuffer: glDeleteRenderbuffers(1, &id); break;
    case Kind::program: glDeleteProgram(id); break;
  }
}

void set_storage(const Buffer& buffer, Index bytes, const void* data, GLenum usage) {
  glBindBuffer(GL_COPY_WRITE_BUFFER, buffer.id());
  glBufferData(GL_COPY_WRITE_BUFFER, bytes, data, usage);
  check("filling a buffer");
}

void bind_buffer_texture(int unit, const Texture& texture, GLenum format, GLuint buffer) {
  glActiveTexture(GL_TEXTURE0 + unit);
  glBindTexture(GL_TEXTURE_BUFFER, texture.id());
  glTexBuffer(GL_TEXTURE_BUFFER, format, buffer);
}

}  // namespace molvolt::gl
