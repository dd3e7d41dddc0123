#include "render/program.hpp"

#include <fmt/format.h>

#include <array>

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
    : Program({{GL_VERTEX_SHADER, vertex_shader}, {GL_FRAGMENT_SHADER, fragment_shader, embedded("shading.glsl")}},
              embedded("common.glsl")) {}

Program::Program(std::initializer_list<Shader> shaders, std::string_view prelude) {
  for (const auto& [kind, name, more] : shaders) attach(program_.id(), kind, name, fmt::format("{}{}", prelude, more));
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
  set("view", viewpoint.view);
  set("projection", viewpoint.projection);
  set("clip_plane", viewpoint.clip);
  set("line_pixels", viewpoint.line_pixels);
}

void Program::use(const Shading& shading) const {
  use(static_cast<const Viewpoint&>(shading));
  set("writes_depths", shading.writes_depths ? 1 : 0);
  set("has_light_map", shading.light_map != 0 ? 1 : 0);
  set("whole_projection", shading.whole_projection);
  set("outline_pixels", shading.outline_pixels);
  set("depth_cue", shading.depth_cue);
  set("depth_cue_colour", shading.depth_cue_colour);
  set("peeling", shading.peeled != 0 ? 1 : 0);
  set_texture("light_map", 4, shading.light_map);
  set_texture("depth_map", 5, shading.depth_map);
  set_texture("peeled", 6, shading.peeled);
}

void Program::set_texture(const char* name, int unit, GLuint texture) const {
  glActiveTexture(GL_TEXTURE0 + unit);
  glBindTexture(GL_TEXTURE_2D, texture);
  glActiveTexture(GL_TEXTURE0);
  set(name, unit);
}

void Program::set_colour_range(float range, const SliceColours& colours) const {
  set("colour_range", range);
  set("negative_colour", colours.negative);
  set("zero_colour", colours.zero);
  set("positive_colour", colours.positive);
}

}  // namespace molvolt::gl
