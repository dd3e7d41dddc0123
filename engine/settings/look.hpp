#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <glm/glm.hpp>
#include <optional>
#include <string>
#include <vector>

#include "compute/core/choice.hpp"
#include "compute/core/pb_settings.hpp"
#include "engine/settings/layer.hpp"

namespace molvolt {

enum class AtomStyle : std::uint8_t { ball_and_stick, spheres };
enum class SliceAxis : std::uint8_t { x, y, z, view, free };
enum class ColourMap : std::uint8_t { red_blue, orange_purple, brown_teal };
enum class Background : std::uint8_t { dark, white, transparent };

inline constexpr std::array<Choice<AtomStyle>, 2> kAtomStyles{{
    {AtomStyle::ball_and_stick, "sticks", "Small balls, and a stick for each bond."},
    {AtomStyle::spheres, "spheres", "Van der Waals spheres."},
}};

inline constexpr std::array<Choice<SliceAxis>, 5> kSliceAxes{{
    {SliceAxis::x, "x", "Cut across x."},
    {SliceAxis::y, "y", "Cut across y."},
    {SliceAxis::z, "z", "Cut across z."},
    {SliceAxis::view, "facing", "Keep the slice facing the camera."},
    {SliceAxis::free, "free", "As it was last tilted, by dragging its handle with Ctrl."},
}};

inline constexpr std::array<Choice<ColourMap>, 3> kColourMaps{{
    {ColourMap::red_blue, "red-blue", "The convention: negative is red, and positive is blue."},
    {ColourMap::orange_purple, "orange-purple", "Readers with any common colour blindness can tell these apart."},
    {ColourMap::brown_teal, "brown-teal", "Readers with any common colour blindness can tell these apart."},
}};

inline constexpr std::array<Choice<Background>, 3> kBackgrounds{{
    {Background::dark, "dark", "As in the window."},
    {Background::white, "white", "For print."},
    {Background::transparent, "transparent", "With dark lettering, for a light page."},
}};

// A Look says how a frame is drawn.
struct Look {
  // If there are layers, they say how the molecule is drawn. Else the switches for atoms, cartoon and surface do, with
  // the style, the colouring and the surface's opacity; layers_of() turns those into layers.
  std::vector<Layer> layers;
  bool atoms = true, isosurface = true, slice = true;
  bool cartoon = false, surface = false, lines = false, arrows = false, dipole = false;
  bool complementarity = false;  // the surface is the part's, and shows how well that suits its partner
  AtomStyle atom_style = AtomStyle::ball_and_stick;
  Colouring colouring = Colouring::element;
  float isosurface_opacity = 0.45F, surface_opacity = 1;
  bool occlusion = true, shadows = true, silhouettes = true, depth_cue = true;
  SliceAxis slice_axis = SliceAxis::z;
  glm::vec3 slice_normal{0, 0, 1};  // of a free slice
  float slice_offset = 0;           // from -1 to 1 across the grid
  Sliced sliced = Sliced::potential;
  float slice_opacity = 0.8F;
  bool contours = true;
  bool clip = false;       // nothing is drawn on the viewer's side of the slice's plane
  float colour_range = 1;  // kcal/(mol e) at the ends of the colour bar
  ColourMap colour_map = ColourMap::red_blue;
  bool membrane = true;  // if the model has one
  bool orthographic = false;
  std::string focus;           // a selection, which the camera starts on and the slab does not cut
  std::optional<float> slab;   // nothing else is drawn more than so many Å in front of the camera's target
  std::string hydrogen_bonds;  // a selection, whose bonds to other atoms are drawn

  bool shows_map() const { return isosurface || slice || lines; }  // so the whole grid matters
  template <class Test>
  bool has_layer(Test test) const {
    return std::ranges::any_of(layers, [&](const Layer& layer) { return !layer.is_hidden && test(layer); });
  }
  bool has(LayerStyle style) const {
    return has_layer([&](const Layer& layer) { return layer.style == style; });
  }
  bool has_surface() const { return layers.empty() ? surface : has(LayerStyle::surface); }
  bool has_cartoon() const { return layers.empty() ? cartoon : has(LayerStyle::cartoon); }
  bool has_surface_potential() const {
    return layers.empty() ? surface
                          : has_layer([](const Layer& layer) { return layer.colouring == Colouring::potential; });
  }
  bool is_translucent() const {
    return layers.empty() ? surface && surface_opacity < 1
                          : has_layer([](const Layer& layer) { return layer.opacity < 1; });
  }
  bool operator==(const Look&) const = default;
};

// What --show names.
inline constexpr std::array<Choice<bool Look::*>, 8> kShown{{{&Look::atoms, "atoms"},
                                                             {&Look::isosurface, "isosurface"},
                                                             {&Look::slice, "slice"},
                                                             {&Look::cartoon, "cartoon"},
                                                             {&Look::surface, "surface"},
                                                             {&Look::lines, "lines"},
                                                             {&Look::arrows, "arrows"},
                                                             {&Look::dipole, "dipole"}}};

constexpr int kContoursPerSide = 5;

constexpr glm::vec3 kBackgroundColour{0.055F, 0.067F, 0.094F};
constexpr glm::vec3 kNegativeColour{0.93F, 0.20F, 0.18F};
constexpr glm::vec3 kUnchargedColour{0.10F, 1.00F, 0.35F};  // of atoms that add nothing to the field
constexpr glm::vec3 kZeroColour{0.90F, 0.90F, 0.92F};
constexpr glm::vec3 kPositiveColour{0.16F, 0.42F, 0.98F};
constexpr glm::vec3 kUnknownColour{0.45F, 0.47F, 0.42F};  // of a surface that lies outside its map
constexpr glm::vec3 kMarkColour{1.00F, 0.80F, 0.10F};

// SliceColours are those of a quantity at the two ends of its range, and at zero.
struct SliceColours {
  glm::vec3 negative, zero, positive;
};

// The medium has colours of its own, so that nobody takes it for the potential.
constexpr SliceColours colours_of(Sliced quantity, ColourMap map) {
  if (quantity == Sliced::dielectric) return {{}, {0.42F, 0.30F, 0.16F}, {0.68F, 0.88F, 0.92F}};
  if (quantity == Sliced::ions) return {{0.10F, 0.60F, 0.28F}, kZeroColour, {0.55F, 0.20F, 0.72F}};
  if (map == ColourMap::orange_purple) return {{0.90F, 0.42F, 0.02F}, kZeroColour, {0.40F, 0.22F, 0.70F}};
  if (map == ColourMap::brown_teal) return {{0.62F, 0.36F, 0.04F}, kZeroColour, {0.00F, 0.52F, 0.50F}};
  return {kNegativeColour, kZeroColour, kPositiveColour};
}

constexpr SliceColours potential_colours(const Look& look) { return colours_of(Sliced::potential, look.colour_map); }

// Green and red, unless the user has asked for colours that all can tell apart. Then good is the positive one.
constexpr SliceColours good_and_bad_colours(bool is_positive_good, ColourMap map) {
  const SliceColours pair = map == ColourMap::red_blue
                                ? SliceColours{{0.90F, 0.22F, 0.10F}, kZeroColour, {0.00F, 0.62F, 0.42F}}
                                : colours_of(Sliced::potential, map);
  return is_positive_good ? pair : SliceColours{pair.positive, pair.zero, pair.negative};
}

// With its opacity multiplied in.
constexpr glm::vec4 colour_of(Background background) {
  return background == Background::dark ? glm::vec4(kBackgroundColour, 1)
                                        : glm::vec4(background == Background::white ? 1 : 0);
}

}  // namespace molvolt
