#include "engine/output/palette.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "compute/core/elements.hpp"
#include "compute/topology/residue_kinds.hpp"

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

// A colour for each residue. Where the file names no chains, a TER starts a new one.
std::vector<glm::vec3> chain_colours(const Structure& structure) {
  const std::vector<ResidueKind> kinds = residue_kinds(structure);
  std::map<std::string, std::size_t> numbers;
  std::vector<glm::vec3> colours;
  int unnamed = 0;
  for (const Residue& residue : structure.residues) {
    if (residue.starts_chain && !colours.empty() && is_polymer(kinds[colours.size()])) ++unnamed;
    const std::string name = residue.chain.empty() ? residue.segment + ' ' + std::to_string(unnamed) : residue.chain;
    colours.push_back(kChainColours[numbers.emplace(name, numbers.size()).first->second % kChainColours.size()]);
  }
  return colours;
}

}  // namespace

glm::vec3 potential_colour(float share, const SliceColours& colours) {
  if (std::isnan(share)) return kUnknownColour;
  return glm::mix(colours.zero, share < 0 ? colours.negative : colours.positive, std::min(std::abs(share), 1.0F));
}

std::vector<glm::vec4> atom_styles(const Structure& structure, const Mask& drawn, const Look& look,
                                   const Mask& marked) {
  constexpr float kBall = 0.22F, kLargeBall = 0.55F;  // of the van der Waals radius
  const std::vector<ResidueKind> kinds = residue_kinds(structure);
  const std::vector<glm::vec3> chains = chain_colours(structure);
  std::vector<glm::vec4> styles(structure.atoms.size());
  for (Index i = 0; i < std::ssize(styles); ++i) {
    const Atom& atom = structure.atoms[i];
    const ResidueKind kind = kinds[atom.residue];
    const bool is_marked = marked && (*marked)[i];
    const bool beside_cartoon = look.cartoon && (is_marked || kind == ResidueKind::ligand || kind == ResidueKind::ion);
    const bool beside_surface = look.surface && structure.is_outside_surface(i);
    if (!holds(drawn, i) || !(look.atoms || beside_cartoon || beside_surface)) continue;

    glm::vec3 colour = look.colouring == Colouring::charge ? potential_colour(static_cast<float>(atom.charge))
                       : look.colouring == Colouring::chain && kind != ResidueKind::ion ? chains[atom.residue]
                                                                                        : element_colour(atom.element);
    if (i >= structure.charged()) colour = glm::mix(colour, kUnchargedColour, 0.8F);
    if (is_marked) colour = glm::mix(colour, kMarkColour, atom.element == kCarbon ? 1.0F : 0.3F);
    const bool large = kind == ResidueKind::ion || (look.atoms && i >= structure.charged());
    const float scale = look.atom_style == AtomStyle::spheres ? 1
                        : large                               ? kLargeBall
                        : is_marked                           ? 1.6F * kBall
                                                              : kBall;
    styles[i] = {colour, scale * van_der_waals_radius(atom.element)};
  }
  return styles;
}

std::vector<glm::vec3> cartoon_colours(const Structure& structure, const Cartoon& cartoon, Colouring colouring) {
  constexpr std::array<glm::vec3, 3> kFoldColours{{{0.80F, 0.80F, 0.78F}, kChainColours[0], kChainColours[3]}};
  const std::vector<glm::vec3> chains = chain_colours(structure);
  std::vector<double> charges(structure.residues.size());
  for (const Atom& atom : structure.atoms) charges[atom.residue] += atom.charge;
  std::vector<glm::vec3> colours(structure.atoms.size());
  for (const std::vector<Cartoon::Knot>& chain : cartoon.chains()) {
    for (const Cartoon::Knot& knot : chain) {
      const int residue = structure.atoms[knot.atom].residue;
      colours[knot.atom] = colouring == Colouring::chain    ? chains[residue]
                           : colouring == Colouring::charge ? potential_colour(static_cast<float>(charges[residue]))
                           : knot.nucleic                   ? kChainColours[1]
                                                            : kFoldColours[static_cast<int>(knot.fold)];
    }
  }
  return colours;
}

}  // namespace molvolt
