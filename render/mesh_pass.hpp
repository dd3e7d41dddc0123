#pragma once

#include <optional>
#include <tuple>

#include "engine/output/palette.hpp"
#include "render/program.hpp"
#include "render/render_view.hpp"

namespace molvolt {

// The MeshPass draws the molecular surface and the cartoon.
class MeshPass {
 public:
  // With a depth texture, only what lies behind that depth is drawn.
  void draw_surface(const RenderView& data, const Look& look, const Highlight& highlight, const Viewpoint& viewpoint,
                    GLuint behind = 0);
  void draw_cartoon(const RenderData& data, const Look& look, const Viewpoint& viewpoint);

 private:
  void draw(GLuint vertices, GLuint triangles, Index count) const;

  gl::Program surface_program_{"mesh.vert", "surface.frag"}, cartoon_program_{"mesh.vert", "cartoon.frag"};
  gl::VertexArray attributes_;
  gl::Texture styles_texture_;

  gl::Buffer marks_;
  Mask marked_;

  gl::Buffer colours_, vertices_, triangles_;
  std::optional<Cartoon> cartoon_;
  std::optional<std::tuple<std::shared_ptr<const Structure>, Mask, Colouring>> styled_;
  Atoms built_;
  Index triangle_count_ = 0;
};

}  // namespace molvolt
