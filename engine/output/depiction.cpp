#include "engine/output/depiction.hpp"

#include <algorithm>
#include <numbers>

#include "compute/core/axes.hpp"
#include "compute/core/elements.hpp"
#include "compute/io/fields.hpp"
#include "compute/topology/bonds.hpp"
#include "compute/topology/residue_kinds.hpp"
#include "compute/topology/selection.hpp"
#include "engine/settings/focus.hpp"
#include "engine/settings/layer_plans.hpp"

namespace molvolt {
namespace {

constexpr float kStickRadius = 0.22F, kThinStickRadius = 0.16F;  // Å
constexpr float kIonInCloseUp = 0.65F;                           // Å; a larger one would hide its bonds
constexpr float kBall = 0.22F, kLargeBall = 0.55F;               // of the van der Waals radius

// A Depicter adds layers to the depiction of one structure.
class Depicter {
 public:
  Depicter(const RenderData& data, const Look& look, const Mask& marked)
      : data_(data), structure_(*data.structure), look_(look), marked_(marked), kinds_(residue_kinds(structure_)) {
    result.is_uncut.resize(structure_.atoms.size());
  }

  Depiction result;

  void add(const Layer& layer, const Mask& atoms, float stick_radius = kStickRadius) {
    if (layer.style == LayerStyle::surface) {
      const bool shows_values = layer.colouring == Colouring::potential;
      result.surfaces.push_back(
          {atoms, shows_values ? std::vector<glm::vec3>{} : atom_colours(structure_, layer, look_, data_.entry),
           layer.opacity});
    } else if (atoms && std::ranges::count(*atoms, true) == 0) {
      return;
    } else if (layer.style == LayerStyle::cartoon) {
      Cartoon cartoon(structure_, atoms);
      std::vector<glm::vec3> colours = cartoon_colours(structure_, cartoon, layer, look_, data_.entry);
      std::vector<AtomPair> gaps = look_.layers.empty() ? std::vector<AtomPair>{} : gaps_in(cartoon);
      result.cartoons.push_back({atoms, std::move(cartoon), std::move(colours), layer.opacity, std::move(gaps)});
    } else {
      add_atoms(layer, atoms, layer.style == LayerStyle::balls ? kThinStickRadius : stick_radius);
    }
  }

  // Those of these atoms that no layer draws as atoms yet.
  Mask not_yet_drawn(std::vector<bool> flags) const {
    for (const Depiction::Atoms& set : result.atoms)
      for (const int atom : set.drawn) flags[atom] = false;
    for (Index i = 0; i < std::ssize(flags); ++i) flags[i] = flags[i] && holds(data_.drawn, i);
    return mask_of(std::move(flags));
  }

  // They are found in the first frame, so that residues do not come and go in a film.
  void add_hydrogen_bond_partners() {
    const Mask bonding = atoms_of({.selection = look_.hydrogen_bonds}, structure_, data_.drawn, data_.entry);
    result.bonding = bonding;
    std::vector<bool> is_partner(structure_.residues.size()), atoms(structure_.atoms.size());
    for (const Interaction& bond : hydrogen_bonds_of(structure_, centred_charges(structure_), bonding, data_.drawn))
      for (const int atom : {bond.first, bond.second}) is_partner[structure_.atoms[atom].residue] = true;
    for (std::size_t i = 0; i < atoms.size(); ++i) atoms[i] = is_partner[structure_.atoms[i].residue];
    if (look_.hydrogen_bonds == look_.focus) result.is_uncut = atoms;
    add({.style = LayerStyle::sticks, .colour = 0xffffff}, not_yet_drawn(std::move(atoms)), kThinStickRadius);
    result.atoms.back().shows_through = look_.hydrogen_bonds == look_.focus;
  }

 private:
  std::vector<AtomPair> gaps_in(const Cartoon& cartoon) const {
    constexpr double kMostMissing = 10;  // residues; a line across more would not show where the chain goes
    std::vector<AtomPair> gaps;
    for (std::size_t n = 1; n < cartoon.chains().size(); ++n) {
      const AtomPair ends{cartoon.chains()[n - 1].back().atom, cartoon.chains()[n].front().atom};
      const Residue& before = structure_.residues[structure_.atoms[ends[0]].residue];
      const Residue& after = structure_.residues[structure_.atoms[ends[1]].residue];
      const double missing = parse_number(after.number).value_or(NAN) - parse_number(before.number).value_or(NAN) - 1;
      if (before.chain == after.chain && missing >= 1 && missing <= kMostMissing) gaps.push_back(ends);
    }
    return gaps;
  }

  std::vector<bool> hidden_hydrogens(Hydrogens kept) const {
    std::vector<bool> is_hidden(structure_.atoms.size());
    const auto element = [&](std::size_t atom) { return structure_.atoms[atom].element; };
    for (std::size_t i = 0; kept == Hydrogens::none && i < is_hidden.size(); ++i)
      is_hidden[i] = element(i) == kHydrogen;
    if (kept != Hydrogens::polar) return is_hidden;
    for (const auto& [i, j, order] : structure_.bonds) {
      if (element(i) == kHydrogen && element(j) == kCarbon) is_hidden[i] = true;
      if (element(j) == kHydrogen && element(i) == kCarbon) is_hidden[j] = true;
    }
    return is_hidden;
  }

  glm::vec4 style_of(const Layer& layer, Index i, glm::vec3 colour, float stick_radius) const {
    const Atom& atom = structure_.atoms[i];
    const bool is_marked = marked_ && (*marked_)[i], is_uncharged = i >= structure_.charged();
    if (is_uncharged) colour = glm::mix(colour, kUnchargedColour, 0.8F);
    if (is_marked) colour = glm::mix(colour, kMarkColour, atom.element == kCarbon ? 1.0F : 0.3F);
    const bool is_large =
        kinds_[atom.residue] == ResidueKind::ion || (look_.layers.empty() && look_.atoms && is_uncharged);
    if (layer.style == LayerStyle::sticks && !is_large) return {colour, stick_radius};
    if (kinds_[atom.residue] == ResidueKind::ion && !look_.focus.empty()) return {colour, kIonInCloseUp};
    const float scale = layer.style == LayerStyle::spheres ? 1
                        : is_large                         ? kLargeBall
                        : is_marked                        ? 1.6F * kBall
                                                           : kBall;
    return {colour, scale * van_der_waals_radius(atom.element)};
  }

  void add_atoms(const Layer& layer, const Mask& atoms, float stick_radius) {
    Depiction::Atoms& set = result.atoms.emplace_back(
        Depiction::Atoms{.style = layer.style, .stick_radius = stick_radius, .opacity = layer.opacity});
    const std::vector<glm::vec3> colours = atom_colours(structure_, layer, look_, data_.entry);
    const std::vector<bool> is_hidden = hidden_hydrogens(layer.hydrogens);
    set.styles.resize(colours.size());
    for (int i = 0; i < std::ssize(colours); ++i) {
      if (!holds(atoms, i) || is_hidden[i]) continue;
      set.styles[i] = style_of(layer, i, colours[i], stick_radius);
      set.drawn.push_back(i);
    }
    if (layer.style != LayerStyle::spheres) add_bonds(set);
  }

  void add_bonds(Depiction::Atoms& set) const {
    for (const auto& [i, j, order] : structure_.bonds) {
      if (set.styles[i].w == 0 || set.styles[j].w == 0) continue;
      // The switches draw as the first release did, which showed no orders.
      if (order > BondOrder::single && kinds_[structure_.atoms[i].residue] == ResidueKind::ligand &&
          !look_.layers.empty()) {
        set.multiple_bonds.push_back({i, j, i, order == BondOrder::triple ? 3 : 2});
      } else {
        set.single_bonds.push_back({i, j});
      }
    }
    if (set.multiple_bonds.empty()) return;
    const BondGraph graph = graph_of(structure_.bonds, structure_.atoms.size());
    for (Depiction::MultipleBond& bond : set.multiple_bonds)
      for (const int end : {bond.first, bond.second})
        for (const int other : graph[end])
          if (other != bond.first && other != bond.second) bond.third = other;
  }

  const RenderData& data_;
  const Structure& structure_;
  const Look& look_;
  const Mask& marked_;
  std::vector<ResidueKind> kinds_;
};

void add_dashes(std::vector<Stick>& dashes, const Stick& whole) {
  constexpr float kPeriod = 4.67F, kDash = 1.33F;  // in radii
  constexpr float kMostDashes = 200;
  const glm::vec3 span = whole.to - whole.from;
  const auto count = static_cast<int>(std::min(kMostDashes, glm::length(span) / (kPeriod * whole.radius)));
  for (int n = 1; n < count; ++n) {
    const glm::vec3 middle = whole.from + span * (static_cast<float>(n) / static_cast<float>(count));
    const glm::vec3 half = glm::normalize(span) * (kDash * whole.radius / 2);
    dashes.push_back({middle - half, middle + half, whole.from_colour, whole.to_colour, whole.radius, whole.is_uncut});
  }
}

}  // namespace

Depiction depict(const RenderData& data, const Look& look, const Mask& marked) {
  const Structure& structure = *data.structure;
  Depicter depicter(data, look, marked);
  for (const Layer& layer : layers_of(look, structure))
    depicter.add(layer, atoms_of(layer, structure, data.drawn, data.entry));
  if (!look.hydrogen_bonds.empty()) depicter.add_hydrogen_bond_partners();

  if (marked && look.has_cartoon()) depicter.add({.style = LayerStyle::sticks}, depicter.not_yet_drawn(*marked));

  // A residue on a cartoon would not show that it is the focus.
  constexpr std::size_t kMostAsSticks = 200;
  const std::vector<int> focus = focus_atoms(structure, look.focus);
  for (const int atom : focus) depicter.result.is_uncut[atom] = true;
  if (!focus.empty() && focus.size() <= kMostAsSticks)
    depicter.add({.style = LayerStyle::sticks, .hydrogens = Hydrogens::none},
                 depicter.not_yet_drawn(depicter.result.is_uncut));
  return std::move(depicter.result);
}

std::vector<Stick> multiple_bond_sticks(const Depiction& depiction, const Depiction::Atoms& set,
                                        const RenderData& data) {
  std::vector<Stick> sticks;
  const std::vector<PointCharge>& atoms = *data.atoms;
  for (const auto& [first, second, third, count] : set.multiple_bonds) {
    const Axes axes((atoms[second].position() - atoms[first].position()).as<double>(),
                    (atoms[third].position() - atoms[first].position()).as<double>());
    const float radius = set.stick_radius * (count == 2 ? 0.44F : 0.3F);
    const glm::vec3 outermost = glm::vec3(axes.y.x, axes.y.y, axes.y.z) * (1.06F * set.stick_radius - radius);
    for (int n = 0; n < count; ++n) {
      const glm::vec3 aside = outermost * (2 * static_cast<float>(n) / static_cast<float>(count - 1) - 1);
      sticks.push_back({place_of(atoms[first]) + aside, place_of(atoms[second]) + aside, set.styles[first],
                        set.styles[second], radius, depiction.is_uncut[first] && depiction.is_uncut[second]});
    }
  }
  return sticks;
}

std::vector<Interaction> hydrogen_bonds_in(const Depiction& depiction, const RenderData& data) {
  return depiction.bonding ? hydrogen_bonds_of(*data.structure, *data.atoms, *depiction.bonding, data.drawn)
                           : std::vector<Interaction>{};
}

std::vector<Stick> hydrogen_bond_dashes(const Depiction& depiction, const RenderData& data) {
  constexpr float kRadius = 0.09F;  // Å
  std::vector<Stick> dashes;
  for (const Interaction& bond : hydrogen_bonds_in(depiction, data))
    add_dashes(dashes, {place_of((*data.atoms)[bond.first]), place_of((*data.atoms)[bond.second]), kHydrogenBondColour,
                        kHydrogenBondColour, kRadius, depiction.is_uncut[bond.first]});
  return dashes;
}

std::vector<Stick> gap_dashes(const Depiction& depiction, const RenderData& data) {
  constexpr float kRadius = 0.25F;  // Å
  std::vector<Stick> dashes;
  for (const Depiction::Ribbons& ribbons : depiction.cartoons)
    for (const auto& [i, j] : ribbons.gaps)
      add_dashes(dashes, {place_of((*data.atoms)[i]), place_of((*data.atoms)[j]), ribbons.colours[i],
                          ribbons.colours[i], kRadius});
  return dashes;
}

MembraneDisc membrane_disc(const RenderData& data, const Look& look) {
  constexpr std::uint32_t kCorners = 96;
  constexpr float kMargin = 10, kRimRadius = 0.3F;  // Å
  MembraneDisc disc;
  if (!data.membrane || !look.membrane) return disc;
  const std::array<float, 2>& faces = *data.membrane;
  float radius = 0;
  for (Index i = 0; i < std::ssize(*data.atoms); ++i)
    if (holds(data.drawn, i)) radius = std::max(radius, glm::length(glm::vec2(place_of((*data.atoms)[i]))));
  const auto outwards = [](std::uint32_t n) {
    const float angle = 2 * std::numbers::pi_v<float> * static_cast<float>(n) / kCorners;
    return Vec3f{std::cos(angle), std::sin(angle), 0};
  };
  const auto corner = [&](std::uint32_t n, int face) {
    return outwards(n) * (radius + kMargin) + Vec3f{0, 0, faces[face]};
  };
  const auto add_triangle = [&](const std::array<Vec3f, 3>& corners, const Vec3f& normal) {
    const auto first = static_cast<std::uint32_t>(disc.mesh.vertices.size());
    for (const Vec3f& position : corners) disc.mesh.vertices.push_back({position, NAN, normal, 1, 0});
    disc.mesh.triangles.push_back({{first, first + 1, first + 2}});
  };
  for (std::uint32_t n = 0; n < kCorners; ++n) {
    add_triangle({Vec3f{0, 0, faces[0]}, corner(n, 0), corner(n + 1, 0)}, {0, 0, 1});
    add_triangle({Vec3f{0, 0, faces[1]}, corner(n + 1, 1), corner(n, 1)}, {0, 0, -1});
    add_triangle({corner(n, 0), corner(n, 1), corner(n + 1, 1)}, -outwards(n));
    add_triangle({corner(n, 0), corner(n + 1, 1), corner(n + 1, 0)}, -outwards(n));
    for (const int face : {0, 1}) {
      const Vec3f from = corner(n, face), to = corner(n + 1, face);
      disc.rims.push_back(
          {{from.x, from.y, from.z}, {to.x, to.y, to.z}, 0.8F * kMembraneColour, 0.8F * kMembraneColour, kRimRadius});
    }
  }
  return disc;
}

}  // namespace molvolt
