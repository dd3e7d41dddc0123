#pragma once

#include "render/molecule_buffers.hpp"
#include "render/program.hpp"

namespace molvolt {

// The AtomPass draws spheres and sticks, as flat shapes that their shaders make round.
class AtomPass {
 public:
  // Of more than `most_atoms` atoms, unless that is 0, it draws a sample as larger spheres.
  void draw(const RenderView& data, const MoleculeBuffers::AtomSet& set, const Shading& shading,
            Index most_atoms) const;
  void draw(const MoleculeBuffers::LooseSticks& sticks, const Shading& shading, float opacity = 1) const;

 private:
  void draw_shapes(const gl::Program& program, GLuint places, const MoleculeBuffers::Atoms& atoms, Index count,
                   const Shading& shading, float opacity) const;

  gl::Program spheres_{"sphere.vert", "sphere.frag"}, sticks_{"stick.vert", "stick.frag"};
  gl::VertexArray no_attributes_;
  gl::Texture atoms_texture_, styles_texture_, bonds_texture_, drawn_texture_;
};

}  // namespace molvolt
