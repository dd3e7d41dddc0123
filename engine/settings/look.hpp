#pragma once

#include <array>
#include <cstdint>
#include <glm/glm.hpp>

#include "compute/core/choice.hpp"
#include "compute/core/pb_settings.hpp"

namespace molvolt {

enum class AtomStyle : std::uint8_t { ball_and_stick, spheres };
enum class SliceAxis : std::uint8_t { x, y, z, view, free };
enum class Colouring : std::uint8_t { element, chain, charge };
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

inline constexpr std::array<Choice<Colouring>, 3> kColourings{{
    {Colouring::element, "element", "Atoms by element, and the cartoon by secondary structure."},
    {Colouring::chain, "chain", "A colour for each chain."},
    {Colouring::charge, "charge",
     "Red for -1 e and blue for +1 e: an atom's own charge, and in the cartoon its residue's."},
}};

inline constexpr std::array<Choice<Background>, 3> kBackgrounds{{
    {Background::dark, "dark", "As in the window."},
    {Background::white, "white", "For print."},
    {Background::transparent, "transparent", "With dark lettering, for a light page."},
}};

// How a frame is drawn.
struct Look {
  bool atoms = true, isosurface = true, slice = true;
  bool cartoon = false, surface = false, lines = false, arrows = false, dipole = false;
  bool complementarity = false;  // the surface is the part's, and shows how well that suits its partner
  AtomStyle atom_style = AtomStyle::ball_and_stick;
  Colouring colouring = Colouring::element;
  float isosurface_opacity = 0.45F, surface_opacity = 1;
  bool occlusion = true;
  SliceAxis slice_axis = SliceAxis::z;
  glm::vec3 slice_normal{0, 0, 1};  // of a free slice
  float slice_offset = 0;           // from -1 to 1 across the grid
  Sliced sliced = Sliced::potential;
  float slice_opacity = 0.8F;
  bool contours = true;
  bool clip = false;       // nothing is drawn on the viewer's side of the slice's plane
  float colour_range = 1;  // kcal/(mol e) at the ends of the colour bar

  bool shows_map() const { return isosurface || slice || lines; }  // so the whole grid matters
  bool is_layered() const { return surface && surface_opacity < 1; }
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
constexpr SliceColours colours_of(Sliced quantity) {
  if (quantity == Sliced::dielectric) return {{}, {0.42F, 0.30F, 0.16F}, {0.68F, 0.88F, 0.92F}};
  if (quantity == Sliced::ions) return {{0.10F, 0.60F, 0.28F}, kZeroColour, {0.55F, 0.20F, 0.72F}};
  return {kNegativeColour, kZeroColour, kPositiveColour};
}

constexpr SliceColours good_and_bad_colours(bool is_positive_good) {
  constexpr glm::vec3 kGood{0.00F, 0.62F, 0.42F}, kBad{0.90F, 0.22F, 0.10F};
  return {is_positive_good ? kBad : kGood, kZeroColour, is_positive_good ? kGood : kBad};
}

// With its opacity multiplied in.
constexpr glm::vec4 colour_of(Background background) {
  return background == Background::dark ? glm::vec4(kBackgroundColour, 1)
                                        : glm::vec4(background == Background::white ? 1 : 0);
}

}  // namespace molvolt
