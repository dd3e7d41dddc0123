#pragma once

#include <vector>

#include "compute/analysis/cartoon.hpp"
#include "compute/analysis/request.hpp"
#include "engine/settings/look.hpp"

// The colours and sizes of things, for pictures and exported meshes.
namespace molvolt {

// The colour of a potential that is given as a share of the colour range, from -1 to 1. common.glsl has the same scale.
glm::vec3 potential_colour(float share, const SliceColours& colours = colours_of(Sliced::potential));

// A ColourScale says how a surface's values become colours.
struct ColourScale {
  SliceColours colours;
  float range;
};
inline ColourScale colour_scale(const std::optional<SurfaceScale>& scale, const Look& look) {
  return scale ? ColourScale{good_and_bad_colours(scale->is_positive_good), scale->range}
               : ColourScale{colours_of(Sliced::potential), look.colour_range};
}

// A Highlight marks in the picture the atoms of the table's row that the user has chosen.
struct Highlight {
  std::shared_ptr<const Structure> of;
  Mask atoms;       // null for none
  float level = 0;  // unless 0, only the part of their surface beyond this potential is marked
  bool operator==(const Highlight&) const = default;
};

// For each atom, its colour and its radius as drawn, which is 0 if it is not.
std::vector<glm::vec4> atom_styles(const Structure& structure, const Mask& drawn, const Look& look, const Mask& marked);

// A colour for each atom, though only those of the cartoon's knots are used.
std::vector<glm::vec3> cartoon_colours(const Structure& structure, const Cartoon& cartoon, Colouring colouring);

}  // namespace molvolt
