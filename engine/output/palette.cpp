#include "engine/output/palette.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "compute/core/elements.hpp"
#include "compute/topology/residue_kinds.hpp"
#include "engine/output/captions.hpp"

namespace molvolt {
namespace {

glm::vec3 element_colour(std::uint8_t element) {
  switch (element) {
    case 1: return {0.95F, 0.95F, 0.95F};
    case 6: return {0.62F, 0.64F, 0.62F};
    case 7: return {0.30F, 0.42F, 0.95F};
    case 8: return {0.95F, 0.25F, 0.22F};
    case 15: return {1.00F, 0.58F, 0.15F};
    case 16: return {0.96F, 0.84F, 0.25F};
    case 9:
    case 17:
    case 35:
    case 53: return {0.35F, 0.85F, 0.40F};
    default: return is_metal(element) ? glm::vec3(0.70F, 0.48F, 0.92F) : glm::vec3(0.95F, 0.55F, 0.75F);
  }
}

// None is red or blue, which stand for the potential.
constexpr std::array<glm::vec3, 8> kChainColours{{{0.30F, 0.74F, 0.58F},
                                                  {0.95F, 0.66F, 0.25F},
                                                  {0.72F, 0.52F, 0.88F},
                                                  {0.88F, 0.86F, 0.42F},
                                                  {0.42F, 0.80F, 0.86F},
                                                  {0.93F, 0.60F, 0.76F},
                                                  {0.58F, 0.74F, 0.30F},
                                                  {0.72F, 0.58F, 0.44F}}};

// In the order of SideChain.
constexpr std::array<glm::vec3, 5> kSideChainColours{
    {kNegativeColour, kPositiveColour, {0.45F, 0.80F, 0.72F}, {0.93F, 0.84F, 0.55F}, {0.70F, 0.70F, 0.70F}}};

// AlphaFold DB's four bands, and the pLDDT that each of the last three starts above.
constexpr std::array<glm::vec3, 4> kPlddtColours{
    {{1.00F, 0.49F, 0.27F}, {1.00F, 0.86F, 0.07F}, {0.40F, 0.80F, 0.95F}, {0.00F, 0.33F, 0.84F}}};
constexpr std::array kPlddtLimits{50.0F, 70.0F, 90.0F};

// From dark to light, so that it reads in grey too.
constexpr std::array<glm::vec3, 4> kBFactorColours{
    {{0.30F, 0.20F, 0.55F}, {0.18F, 0.50F, 0.58F}, {0.35F, 0.76F, 0.42F}, {0.98F, 0.90F, 0.20F}}};

glm::vec3 b_factor_colour(float b_factor, glm::vec2 range) {
  constexpr auto kLast = static_cast<float>(kBFactorColours.size() - 1);
  const float place = std::clamp((b_factor - range.x) / (range.y - range.x), 0.0F, 1.0F) * kLast;
  const auto below = static_cast<std::size_t>(std::min(place, kLast - 1));
  return glm::mix(kBFactorColours[below], kBFactorColours[below + 1], place - static_cast<float>(below));
}

glm::vec3 base_colour(char letter) {
  const std::size_t base = std::string_view("AGCTU").find(letter);
  constexpr std::array kPlaces{5, 0, 3, 4, 4};  // in kChainColours
  return base < kPlaces.size() ? kChainColours[kPlaces[base]] : kSideChainColours.back();
}

}  // namespace

glm::vec3 numbered_colour(Index number) { return kChainColours[number % kChainColours.size()]; }

glm::vec3 potential_colour(float share, const SliceColours& colours) {
  if (std::isnan(share)) return kUnknownColour;
  return glm::mix(colours.zero, share < 0 ? colours.negative : colours.positive, std::min(std::abs(share), 1.0F));
}

std::vector<glm::vec3> atom_colours(const Structure& structure, const Layer& layer, const Look& look, Index entry) {
  const std::vector<ResidueKind> kinds = residue_kinds(structure);
  const std::vector<int> chains = chain_numbers(structure, kinds);
  const float to_plddt = layer.colouring == Colouring::plddt ? plddt_per_b_factor(structure) : 1;
  std::vector<double> charges(structure.residues.size());
  for (const Atom& atom : structure.atoms) charges[atom.residue] += atom.charge;

  const auto colour_of_atom = [&](const Atom& atom) {
    const Residue& residue = structure.residues[atom.residue];
    const ResidueKind kind = kinds[atom.residue];
    switch (layer.colouring) {
      case Colouring::plain: return colour_of_code(layer.colour.value_or(0));
      case Colouring::molecule: return numbered_colour(entry);
      case Colouring::b_factor: return b_factor_colour(atom.b_factor, layer.b_factors.value_or(glm::vec2(0, 100)));
      case Colouring::plddt:
        return kPlddtColours[std::ranges::lower_bound(kPlddtLimits, atom.b_factor * to_plddt) - kPlddtLimits.begin()];
      case Colouring::charge:
        return potential_colour(static_cast<float>(layer.draws_atoms() ? atom.charge : charges[atom.residue]),
                                potential_colours(look));
      case Colouring::residue:
        return kind == ResidueKind::nucleic ? base_colour(letter_of(residue, kind))
                                            : kSideChainColours[static_cast<int>(side_chain_of(residue, kind))];
      case Colouring::chain:
        return kind == ResidueKind::ion ? element_colour(atom.element) : numbered_colour(chains[atom.residue]);
      default:
        return layer.colour && atom.element == kCarbon ? colour_of_code(*layer.colour) : element_colour(atom.element);
    }
  };
  std::vector<glm::vec3> colours(structure.atoms.size());
  std::ranges::transform(structure.atoms, colours.begin(), colour_of_atom);
  return colours;
}

std::vector<glm::vec3> cartoon_colours(const Structure& structure, const Cartoon& cartoon, const Layer& layer,
                                       const Look& look, Index entry) {
  constexpr std::array<glm::vec3, 3> kFoldColours{{{0.80F, 0.80F, 0.78F}, kChainColours[0], kChainColours[3]}};
  std::vector<glm::vec3> colours = atom_colours(structure, layer, look, entry);
  if (layer.colouring != Colouring::element) return colours;
  for (const std::vector<Cartoon::Knot>& chain : cartoon.chains()) {
    for (const Cartoon::Knot& knot : chain) {
      colours[knot.atom] = layer.colour   ? colour_of_code(*layer.colour)
                           : knot.nucleic ? kChainColours[1]
                                          : kFoldColours[static_cast<int>(knot.fold)];
      if (!knot.base.empty())
        colours[knot.base[0]] =
            base_colour(letter_of(structure.residues[structure.atoms[knot.atom].residue], ResidueKind::nucleic));
    }
  }
  return colours;
}

ColourKey signed_key(std::string title, const SliceColours& colours, double range) {
  return {std::move(title),
          {colours.negative, colours.zero, colours.positive},
          {"−" + signed_figure(range).substr(1), "0", signed_figure(range)}};
}

std::optional<ColourKey> key_of(const Layer& layer, const Look& look) {
  const glm::vec2 range = layer.b_factors.value_or(glm::vec2(0, 100));
  switch (layer.colouring) {
    case Colouring::charge: return signed_key("Charge (e)", potential_colours(look), 1);
    case Colouring::b_factor:
      return ColourKey{"B-factor (Å²)",
                       {kBFactorColours.begin(), kBFactorColours.end()},
                       {fmt::format("{:g}", range.x), fmt::format("{:g}", range.y)}};
    case Colouring::plddt:
      return ColourKey{"pLDDT", {kPlddtColours.begin(), kPlddtColours.end()}, {"≤ 50", "50–70", "70–90", "> 90"}, true};
    case Colouring::residue:
      return ColourKey{"Side chain",
                       {kSideChainColours.begin(), kSideChainColours.end() - 1},
                       {"acidic", "basic", "polar", "apolar"},
                       true};
    default: return std::nullopt;
  }
}

}  // namespace molvolt
