#pragma once

#include <string>
#include <vector>

#include "compute/analysis/cartoon.hpp"
#include "compute/analysis/request.hpp"
#include "engine/settings/look.hpp"

// The colours of things, for pictures and exported files.
namespace molvolt {

constexpr glm::vec3 kCapColour{0.74F, 0.73F, 0.70F};  // of a surface's cut
constexpr glm::vec3 kMembraneColour{0.93F, 0.84F, 0.56F};
constexpr glm::vec3 kHydrogenBondColour{0.00F, 0.62F, 0.25F};
constexpr float kMembraneOpacity = 0.45F;

// The colour of a potential that is given as a share of the colour range, from -1 to 1. common.glsl has the same scale.
glm::vec3 potential_colour(float share, const SliceColours& colours);

// A ColourScale says how a surface's values become colours.
struct ColourScale {
  SliceColours colours;
  float range;
};
inline ColourScale colour_scale(const std::optional<SurfaceScale>& scale, const Look& look) {
  return scale ? ColourScale{good_and_bad_colours(scale->is_positive_good, look.colour_map), scale->range}
               : ColourScale{potential_colours(look), look.colour_range};
}

// A colour for each atom, in a layer that is not coloured by the potential. `entry` is the structure's place in the
// scene. A cartoon has only the colours of its knots and bases.
std::vector<glm::vec3> atom_colours(const Structure& structure, const Layer& layer, const Look& look, Index entry);
std::vector<glm::vec3> cartoon_colours(const Structure& structure, const Cartoon& cartoon, const Layer& layer,
                                       const Look& look, Index entry);

// A ColourKey explains the colours of one quantity. A smooth one runs evenly through its colours, and its labels are
// spread from end to end. A stepped one has a label for each colour.
struct ColourKey {
  std::string title;
  std::vector<glm::vec3> colours;
  std::vector<std::string> labels;
  bool is_stepped = false;
  bool operator==(const ColourKey&) const = default;
};

ColourKey signed_key(std::string title, const SliceColours& colours, double range);
std::optional<ColourKey> key_of(const Layer& layer, const Look& look);  // if its colours stand for values

glm::vec3 numbered_colour(Index number);  // of a chain or a molecule, counting from 0

}  // namespace molvolt
