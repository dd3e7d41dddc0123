#pragma once

#include <optional>
#include <vector>

#include "engine/output/depiction.hpp"
#include "render/render_view.hpp"

namespace molvolt {

// MoleculeBuffers hold one structure's depiction in OpenGL's memory, and keep it up with the look and the atoms.
class MoleculeBuffers {
 public:
  // As sphere.vert and stick.vert read them.
  struct Atoms {
    gl::Buffer styles, drawn, bonds;
    Index drawn_count = 0, bond_count = 0;
  };
  // Sticks that do not run from atom to atom. Their ends take the atoms' place.
  struct LooseSticks {
    gl::Buffer ends;
    Atoms atoms;
  };
  struct AtomSet {
    Atoms atoms;
    LooseSticks multiple_bonds;
    float stick_radius, opacity;
    bool shows_through;
  };
  struct Mesh {
    gl::Buffer colours, vertices, triangles;
    Index triangle_count = 0;
    float opacity = 1;
    bool is_flat = false;  // it is lit as if it faced the viewer
  };
  struct SurfaceStyle {
    gl::Buffer styles;  // each atom's colour, and whether it is marked
    bool has_colours = false, has_marks = false;
    float opacity = 1;
  };

  void update(const RenderData& data, const Look& look, const Mask& marked);

  std::vector<AtomSet> atom_sets;
  std::vector<Mesh> cartoons;
  std::vector<SurfaceStyle> surfaces;
  LooseSticks dashes, gaps, rims;
  Mesh membrane{.opacity = kMembraneOpacity, .is_flat = true};

 private:
  void upload_depiction(const Mask& marked);
  void follow_atoms(const RenderData& data, const Look& look);

  Depiction depiction_;
  std::optional<DepictionKey> depicted_;
  std::optional<std::tuple<molvolt::Atoms, std::optional<std::array<float, 2>>, bool>> followed_;
};

}  // namespace molvolt
