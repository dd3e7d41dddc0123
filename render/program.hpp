#pragma once

#include "engine/settings/look.hpp"
#include "render/shading.hpp"

namespace molvolt::gl {

// A Program links shaders from the shaders folder, each with a prelude in front. Unless that is given, it is
// common.glsl, and for the fragment shader shading.glsl too.
class Program {
 public:
  Program(const char* vertex_shader, const char* fragment_shader);

  struct Shader {
    GLenum kind;
    const char* name;
    std::string_view more_prelude;
  };
  Program(std::initializer_list<Shader> shaders, std::string_view prelude);

  void use() const { glUseProgram(program_.id()); }
  void use(const Viewpoint& viewpoint) const;
  void use(const Shading& shading) const;  // it takes the texture units from 4 to 6

  // For the program in use.
  void set_colour_range(float range, const SliceColours& colours) const;
  void set(const char* name, int value) const { glUniform1i(place(name), value); }
  void set(const char* name, float value) const { glUniform1f(place(name), value); }
  void set(const char* name, const glm::vec3& value) const { glUniform3f(place(name), value.x, value.y, value.z); }
  void set(const char* name, const glm::vec4& value) const {
    glUniform4f(place(name), value.x, value.y, value.z, value.w);
  }
  void set(const char* name, const glm::mat4& value) const {
    glUniformMatrix4fv(place(name), 1, GL_FALSE, &value[0][0]);
  }
  void set_texture(const char* name, int unit, GLuint texture) const;  // of two dimensions

 private:
  GLint place(const char* name) const { return glGetUniformLocation(program_.id(), name); }
  Object<Kind::program> program_;
};

}  // namespace molvolt::gl
