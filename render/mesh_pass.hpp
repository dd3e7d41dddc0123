#pragma once

#include "render/molecule_buffers.hpp"
#include "render/program.hpp"

namespace molvolt {

// The MeshPass draws molecular surfaces, cartoons and the membrane.
class MeshPass {
 public:
  // One of the data's pieces. `mark_level` is a Highlight's.
  void draw_surface(const RenderView& data, std::size_t piece, const MoleculeBuffers::SurfaceStyle& style,
                    const Look& look, float mark_level, const Shading& shading) const;
  void draw(const MoleculeBuffers::Mesh& mesh, const Shading& shading) const;

 private:
  void draw_triangles(GLuint vertices, GLuint triangles, const MeshSize& before, Index count) const;

  gl::Program surface_program_{"mesh.vert", "surface.frag"}, cartoon_program_{"mesh.vert", "cartoon.frag"};
  gl::VertexArray attributes_;
  gl::Texture styles_texture_;
};

}  // namespace molvolt
