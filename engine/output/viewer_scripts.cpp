#include "engine/output/viewer_scripts.hpp"

#include "compute/topology/residue_kinds.hpp"

namespace molvolt {
namespace {

using Runs = ViewerScript::Runs;

void extend(Runs& runs, int atom) {
  !runs.empty() && runs.back().second == atom - 1 ? void(runs.back().second = atom)
                                                  : void(runs.emplace_back(atom, atom));
}

// `colour_of` gives nothing if the potential colours the part.
template <class Has, class ColourOf>
ViewerScript::Part part_of(LayerStyle style, float opacity, int atoms, Has has, ColourOf colour_of) {
  ViewerScript::Part part{.style = style, .opacity = opacity};
  for (int i = 0; i < atoms; ++i) {
    if (!has(i)) continue;
    extend(part.atoms, i);
    if (const std::optional<glm::vec3> colour = colour_of(i)) extend(part.colours[code_of(*colour)], i);
  }
  return part;
}

}  // namespace

std::vector<std::string> in_pieces(const ViewerScript::Runs& runs, std::string (*name)(int first, int last),
                                   const char* joint) {
  constexpr std::size_t kRunsInPiece = 20;
  std::vector<std::string> pieces;
  for (std::size_t n = 0; n < runs.size(); ++n)
    (n % kRunsInPiece == 0 ? pieces.emplace_back() : pieces.back() += joint) += name(runs[n].first, runs[n].second);
  return pieces;
}

ViewerScript::ViewerScript(const SharedPicture& shared, std::string structure, std::string map)
    : picture(shared),
      look(shared.sides[0].settings.picture.look),
      structure_file(std::move(structure)),
      map_file(std::move(map)),
      title(shared.panels().panels.at(0).title),
      annotations(annotations_of(*shared.sides[0].data.structure, shared.sides[0].settings.picture)),
      units_per_kcal(shared.sides[0].settings.field.potential.units_per_kcal()) {
  using Colour = std::optional<glm::vec3>;
  const RenderData& data = shared.sides[0].data;
  const Vec3d centre = shared.sides[0].centre();
  target = glm::dvec3(shared.camera.target) + glm::dvec3(centre.x, centre.y, centre.z);
  const auto count = static_cast<int>(data.atoms->size());
  const Depiction depiction = depict(data, look);
  const std::vector<ResidueKind> kinds = residue_kinds(*data.structure);
  const auto residue_of = [&](int atom) { return data.structure->atoms[atom].residue; };

  for (const Depiction::Surface& surface : depiction.surfaces)
    parts.push_back(part_of(
        LayerStyle::surface, surface.opacity, count,
        [&](int i) {
          return holds(surface.atoms, i) && kinds[residue_of(i)] != ResidueKind::water &&
                 !data.structure->is_outside_surface(i);
        },
        [&](int i) { return surface.colours.empty() ? Colour() : surface.colours[i]; }));
  for (const Depiction::Ribbons& ribbons : depiction.cartoons) {
    std::map<int, glm::vec3> of_residues, of_bases;
    for (const std::vector<Cartoon::Knot>& chain : ribbons.cartoon.chains()) {
      for (const Cartoon::Knot& knot : chain) {
        of_residues[residue_of(knot.atom)] = ribbons.colours[knot.atom];
        for (const int atom : knot.base) of_bases[atom] = ribbons.colours[knot.base[0]];
      }
    }
    parts.push_back(part_of(
        LayerStyle::cartoon, ribbons.opacity, count, [&](int i) { return of_residues.contains(residue_of(i)); },
        [&](int i) { return Colour(of_bases.contains(i) ? of_bases[i] : of_residues[residue_of(i)]); }));
  }
  for (const Depiction::Atoms& set : depiction.atoms) {
    parts.push_back(part_of(
        set.style, set.opacity, count, [&](int i) { return set.styles[i].w > 0; },
        [&](int i) { return Colour(set.styles[i]); }));
    parts.back().multiple_bonds = set.multiple_bonds;
  }
  const auto is_in_front = [&](int i) {
    return look.slab && (shared.camera.turn * (place_of((*data.atoms)[i]) - shared.camera.target)).z > *look.slab;
  };
  for (Part& part : parts)
    for (const auto& [first, last] : part.atoms)
      for (int i = first; i <= last; ++i)
        if (is_in_front(i) && (part.style == LayerStyle::surface || !depiction.is_uncut[i])) extend(part.cut, i);
  std::erase_if(parts, [](const Part& part) { return part.atoms.empty(); });
  for (const Interaction& bond : hydrogen_bonds_in(depiction, data))
    hydrogen_bonds.push_back({bond.first, bond.second});
}

}  // namespace molvolt
