#pragma once

#include <tuple>
#include <vector>

#include "compute/topology/interactions.hpp"
#include "engine/output/palette.hpp"
#include "engine/pipeline/render_data.hpp"

// The shapes that a look's layers make of one structure. OpenGL, the mouse and the exported files all go by these.
namespace molvolt {

// A Highlight marks in the picture the atoms of the table's row that the user has chosen.
struct Highlight {
  std::shared_ptr<const Structure> of;
  Mask atoms;       // null for none
  float level = 0;  // unless 0, only the part of their surface beyond this potential is marked
  bool operator==(const Highlight&) const = default;
};

// A Stick is a cylinder with round ends, in two colours that meet midway.
struct Stick {
  glm::vec3 from, to;
  glm::vec3 from_colour, to_colour;
  float radius;
  bool is_uncut = false;  // by the slab
};

// A Depiction holds all of a structure's picture that stays the same while its atoms move.
struct Depiction {
  // A bond that is drawn as two or three sticks, which lie in a plane with a third atom.
  struct MultipleBond {
    int first, second, third, sticks;
  };
  struct Atoms {
    LayerStyle style;
    std::vector<glm::vec4> styles;  // each atom's colour and radius; that is 0 if it is not drawn
    std::vector<int> drawn;
    std::vector<AtomPair> single_bonds;
    std::vector<MultipleBond> multiple_bonds;
    float stick_radius, opacity;
    bool shows_through = false;  // faintly, where a surface hides it
  };
  struct Ribbons {
    Mask atoms;
    Cartoon cartoon;
    std::vector<glm::vec3> colours;  // by atom
    float opacity;
    std::vector<AtomPair> gaps;  // where a few residues of a chain are missing or not drawn
  };
  struct Surface {
    Mask atoms;
    std::vector<glm::vec3> colours;  // by atom; none where it shows its vertices' values
    float opacity;
  };

  std::vector<Atoms> atoms;
  std::vector<Ribbons> cartoons;
  std::vector<Surface> surfaces;  // of the render data's pieces in turn, though either may lag behind the other
  std::vector<bool> is_uncut;     // the focus and its partners, by atom
  std::optional<Mask> bonding;    // the atoms whose hydrogen bonds are drawn
};

Depiction depict(const RenderData& data, const Look& look, const Mask& marked = nullptr);

// While this is the same, so is the depiction.
inline auto depiction_depends_on(const RenderData& data, const Look& look, const Mask& marked) {
  return std::tuple(data.structure, data.drawn, data.entry, marked, look.layers, look.atoms, look.cartoon, look.surface,
                    look.atom_style, look.colouring, look.surface_opacity, look.colour_map, look.focus,
                    look.hydrogen_bonds);
}
using DepictionKey = decltype(depiction_depends_on({}, {}, {}));

// The rest follow the atoms.
std::vector<Stick> multiple_bond_sticks(const Depiction& depiction, const Depiction::Atoms& set,
                                        const RenderData& data);
std::vector<Interaction> hydrogen_bonds_in(const Depiction& depiction, const RenderData& data);
std::vector<Stick> hydrogen_bond_dashes(const Depiction& depiction, const RenderData& data);
std::vector<Stick> gap_dashes(const Depiction& depiction, const RenderData& data);

// The membrane is a disc round the molecule. Its triangles face inwards, so that only its far side need be drawn, and
// the molecule keeps its colours. It has none if there is no membrane to draw.
struct MembraneDisc {
  SurfaceMesh mesh;
  std::vector<Stick> rims;
};
MembraneDisc membrane_disc(const RenderData& data, const Look& look);

inline glm::vec3 place_of(const PointCharge& atom) { return {atom.x, atom.y, atom.z}; }

}  // namespace molvolt
