#pragma once

#include <vector>

#include "compute/analysis/cartoon.hpp"
#include "compute/analysis/request.hpp"
#include "engine/settings/look.hpp"

// The colours and sizes of things, for pictures and exported meshes.
namespace molvolt {

// Of a share of the colour range, from -1 to 1. common.glsl has the same scale.
glm::vec3 potential_colour(float share);

// A row of a table, shown in the picture.
struct Highlight {
  std::shared_ptr<const Structure> of;
  Mask atoms;       // null for none
  float level = 0;  // unless 0, only their surface beyond this potential
  bool operator==(const Highlight&) const = default;
};

// For each atom, its colour and its radius as drawn, which is 0 if it is not.
std::vector<glm::vec4> atom_styles(const Structure& structure, const Mask& drawn, const Look& look, const Mask& marked);

// For each atom, though only the knots' are used.
std::vector<glm::vec3> cartoon_colours(const Structure& structure, const Cartoon& cartoon, Colouring colouring);

}  // namespace molvolt
