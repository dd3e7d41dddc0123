#pragma once

#include <array>
#include <cstdint>
#include <glm/glm.hpp>
#include <optional>
#include <string>
#include <string_view>

#include "compute/core/choice.hpp"

namespace molvolt {

enum class LayerStyle : std::uint8_t { surface, cartoon, sticks, balls, spheres };
enum class Colouring : std::uint8_t { element, chain, charge, residue, b_factor, plddt, molecule, potential, plain };
enum class Hydrogens : std::uint8_t { polar, all, none };

inline constexpr std::array<Choice<LayerStyle>, 5> kLayerStyles{{
    {LayerStyle::surface, "surface", "The solvent-excluded surface of these atoms."},
    {LayerStyle::cartoon, "cartoon", "Ribbons for protein, and a backbone with bases for DNA and RNA."},
    {LayerStyle::sticks, "sticks", "A stick for each bond, and two or three for a ligand's multiple bonds."},
    {LayerStyle::balls, "balls", "Small balls, and thinner sticks."},
    {LayerStyle::spheres, "spheres", "Van der Waals spheres."},
}};

// The colourings of atoms and cartoons. A surface may also have the potential's, and any layer a plain colour.
inline constexpr std::array<Choice<Colouring>, 7> kColourings{{
    {Colouring::element, "element", "Atoms by element, and the cartoon by secondary structure and base."},
    {Colouring::chain, "chain", "A colour for each chain."},
    {Colouring::charge, "charge", "From -1 e to +1 e: an atom's own charge, and in the cartoon its residue's."},
    {Colouring::residue, "residue", "Acidic, basic, polar or hydrophobic; and each base."},
    {Colouring::b_factor, "bfactor", "By the file's B-factors."},
    {Colouring::plddt, "plddt", "By a predicted model's confidence, in AlphaFold DB's colours."},
    {Colouring::molecule, "molecule", "A colour for each molecule of the scene."},
}};

inline constexpr std::array<Choice<Hydrogens>, 3> kHydrogens{{
    {Hydrogens::polar, "polar", "Only those that are not on carbon."},
    {Hydrogens::all, "all", "Every hydrogen."},
    {Hydrogens::none, "none", "No hydrogen."},
}};

// Those from orange to purple are Okabe and Ito's, which readers with any common colour blindness can tell apart.
inline constexpr std::array<Choice<std::uint32_t>, 13> kNamedColours{{{0xf2f2f2, "white"},
                                                                      {0x9ea39e, "grey"},
                                                                      {0x303030, "black"},
                                                                      {0xe69f00, "orange"},
                                                                      {0x56b4e9, "sky"},
                                                                      {0x009e73, "green"},
                                                                      {0xf0e442, "yellow"},
                                                                      {0x0072b2, "blue"},
                                                                      {0xd55e00, "red"},
                                                                      {0xcc79a7, "purple"},
                                                                      {0xf5c242, "gold"},
                                                                      {0x2ec4b6, "teal"},
                                                                      {0xf5deb3, "wheat"}}};

inline glm::vec3 colour_of_code(std::uint32_t code) {
  return glm::vec3(code >> 16, code >> 8 & 255, code & 255) / 255.0F;
}
inline std::uint32_t code_of(const glm::vec3& colour) {
  const glm::uvec3 bytes(glm::clamp(colour, 0.0F, 1.0F) * 255.0F + 0.5F);
  return bytes.r << 16 | bytes.g << 8 | bytes.b;
}

constexpr std::size_t kMostLayers = 32;

// A Layer draws some atoms in one style.
struct Layer {
  LayerStyle style = LayerStyle::sticks;
  std::string selection;  // an empty one takes all
  Colouring colouring = Colouring::element;
  std::optional<std::uint32_t> colour;  // 0xRRGGBB: of all with a plain colouring, and of carbon with the elements'
  float opacity = 1;
  Hydrogens hydrogens = Hydrogens::polar;
  std::optional<glm::vec2> b_factors;  // that get the two ends of that colouring
  int molecule = 0;                    // the scene's molecule that it is for, counting from 1; 0 for all
  bool is_hidden = false;

  bool draws_atoms() const { return style != LayerStyle::surface && style != LayerStyle::cartoon; }
  bool operator==(const Layer&) const = default;
};

// With the style's usual colouring.
inline Layer usual_layer(LayerStyle style, std::string selection) {
  return {style, std::move(selection), style == LayerStyle::surface ? Colouring::potential : Colouring::element};
}

// To and from "STYLE: SELECTION; colour=…; opacity=…". docs/figures.md lists the options. Throws UsageError.
Layer parse_layer(std::string_view text);
std::string describe(const Layer& layer);
std::string name_colouring(const Layer& layer);  // the value of its option "colour"

}  // namespace molvolt
