#include "render/program.hpp"

#include <fmt/format.h>

#include <array>
#include <glm/gtc/type_ptr.hpp>

#include "assets/embedded.hpp"

namespace molvolt::gl {
namespace {

using Log = std::array<char, 2048>;

void attach(GLuint program, GLenum stage, const char* name) {
  const std::string source = fmt::format("{}#line 1\n{}", embedded("common.glsl"), embedded(name));
  const char* text = source.c_str();
  const GLuint shader = glCreateShader(stage);
  glAttachShader(program, shader);
  glDeleteShader(shader);  // it lives on until the program goes
  glShaderSource(shader, 1, &text, nullptr);
  glCompileShader(shader);
  GLint compiled = GL_FALSE;
  glGetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
  if (compiled == GL_TRUE) return;
  Log log{};
  glGetShaderInfoLog(shader, log.size(), nullptr, log.data());
  throw std::runtime_error(fmt::format("{}: {}", name, log.data()));
}

}  // namespace

Program::Program(const char* vertex_shader, const char* fragment_shader) {
  attach(program_.id(), GL_VERTEX_SHADER, vertex_shader);
  attach(program_.id(), GL_FRAGMENT_SHADER, fragment_shader);
  glLinkProgram(program_.id());
  GLint linked = GL_FALSE;
  glGetProgramiv(program_.id(), GL_LINK_STATUS, &linked);
  check("building a program");
  if (linked == GL_TRUE) return;
  Log log{};
  glGetProgramInfoLog(program_.id(), log.size(), nullptr, log.data());
  throw std::runtime_error(fmt::format("{} with {}: {}", vertex_shader, fragment_shader, log.data()));
}

void Program::use(const Viewpoint& viewpoint) const {
  glUseProgram(program_.id());
  glUniformMatrix4fv(place("view"), 1, GL_FALSE, glm::value_ptr(viewpoint.view));
  glUniformMatrix4fv(place("projection"), 1, GL_FALSE, glm::value_ptr(viewpoint.projection));
}

}  // namespace molvolt::gl
