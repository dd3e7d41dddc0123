#pragma once

#include <glad/glad.h>

#include <glm/glm.hpp>
#include <source_location>
#include <span>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#include "compute/core/errors.hpp"
#include "compute/core/vec3.hpp"

// Owners for OpenGL's objects, and the check for its errors.
namespace molvolt::gl {

// For the current context.
void load_functions(GLADloadproc find);
std::string renderer_name();
bool renders_in_software();
int limit(GLenum name);

// Throws if any call since the last check has failed; OpenGL keeps an error until it is asked for.
void check(const char* work, std::source_location where = std::source_location::current());

enum class Kind : std::uint8_t { buffer, texture, vertex_array, framebuffer, renderbuffer, program };

GLuint create(Kind kind);
void destroy(Kind kind, GLuint id) noexcept;

// An Object is the move-only owner of one OpenGL object.
template <Kind kind>
class Object {
 public:
  Object() : id_(create(kind)) {}
  Object(Object&& other) noexcept : id_(std::exchange(other.id_, 0)) {}
  Object& operator=(Object&& other) noexcept {
    std::swap(id_, other.id_);
    return *this;
  }
  ~Object() { destroy(kind, id_); }

  GLuint id() const { return id_; }

 private:
  GLuint id_;
};

using Buffer = Object<Kind::buffer>;
using Texture = Object<Kind::texture>;
using VertexArray = Object<Kind::vertex_array>;
using Framebuffer = Object<Kind::framebuffer>;
using Renderbuffer = Object<Kind::renderbuffer>;

// Gives the buffer new storage, filled from `data` unless that is null.
void set_storage(const Buffer& buffer, Index bytes, const void* data, GLenum usage);

template <class T>
void fill(const Buffer& buffer, const std::vector<T>& elements) {
  set_storage(buffer, std::ssize(elements) * Index{sizeof(T)}, elements.data(), GL_DYNAMIC_DRAW);
}

void bind_buffer_texture(int unit, const Texture& texture, GLenum format, GLuint buffer);

// OpenGL takes an offset into a bound buffer in the place of a pointer.
inline const void* buffer_offset(Index bytes) {
  return reinterpret_cast<const void*>(bytes);  // NOLINT(performance-no-int-to-ptr)
}

template <class T>
glm::vec3 to_glm(const Vec3<T>& v) {
  return {v.x, v.y, v.z};
}

}  // namespace molvolt::gl
