#include "render/program.hpp"

#include <fmt/format.h>

#include <array>
#include <glm/gtc/type_ptr.hpp>

#include "assets/embedded.hpp"

namespace molvolt::gl {
namespace {

using Log = std::array<char, 2048>;

void attach(GLuint program, GLenum stage, const char* name, std::string_view prelude) {
  const std::string source = fmt::format("{}#line 1\n{}", prelude, embedded(name));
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

Program::Program(const char* vertex_shader, const char* fragment_shader)
    : Program({{GL_VERTEX_SHADER, vertex_shader}, {GL_FRAGMENT_SHADER, fragment_shader}}, embedded("common.glsl")) {}

Program::Program(std::initializer_list<Shader> shaders, std::string_view prelude) {
  for (const auto& [kind, name] : shaders) attach(program_.id(), kind, name, prelude);
  glLinkProgram(program_.id());
  GLint linked = GL_FALSE;
  glGetProgramiv(program_.id(), GL_LINK_STATUS, &linked);
  check("building a program");
  if (linked == GL_TRUE) return;
  Log log{};
  glGetProgramInfoLog(program_.id(), log.size(), nullptr, log.data());
  throw std::runtime_error(fmt::format("linking {}: {}", shaders.begin()->name, log.data()));
}

void Program::use(const Viewpoint& viewpoint) const {
  use();
  glUniformMatrix4fv(place("view"), 1, GL_FALSE, glm::value_ptr(viewpoint.view));
  glUniformMatrix4fv(place("projection"), 1, GL_FALSE, glm::value_ptr(viewpoint.projection));
  set("clip_plane", viewpoint.clip);
  set("line_pixels", viewpoint.line_pixels);
}

void Program::set_colour_range(float range, const SliceColours& colours) const {
  set("colour_range", range);
  set("negative_colour", colours.negative);
  set("zero_colour", colours.zero);
  set("positive_colour", colours.positive);
}

}  // namespace molvolt::gl
