#pragma once

#include "engine/settings/camera.hpp"
#include "engine/settings/look.hpp"
#include "render/gl.hpp"

namespace molvolt::gl {

// A Program links shaders from the shaders folder, each with common.glsl or another prelude in front.
class Program {
 public:
  Program(const char* vertex_shader, const char* fragment_shader);

  struct Shader {
    GLenum kind;
    const char* name;
  };
  Program(std::initializer_list<Shader> shaders, std::string_view prelude);

  void use() const { glUseProgram(program_.id()); }
  void use(const Viewpoint& viewpoint) const;

  // For the program in use.
  void set_colour_range(float range, const SliceColours& colours = colours_of(Sliced::potential)) const;
  void set(const char* name, int value) const { glUniform1i(place(name), value); }
  void set(const char* name, float value) const { glUniform1f(place(name), value); }
  void set(const char* name, const glm::vec3& value) const { glUniform3f(place(name), value.x, value.y, value.z); }
  void set(const char* name, const glm::vec4& value) const {
    glUniform4f(place(name), value.x, value.y, value.z, value.w);
  }

 private:
  GLint place(const char* name) const { return glGetUniformLocation(program_.id(), name); }
  Object<Kind::program> program_;
};

}  // namespace molvolt::gl
