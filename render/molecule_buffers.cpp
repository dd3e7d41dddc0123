#include "render/molecule_buffers.hpp"

#include <algorithm>

namespace molvolt {
namespace {

void upload_sticks(MoleculeBuffers::LooseSticks& buffers, const std::vector<Stick>& sticks) {
  buffers.atoms.bond_count = std::ssize(sticks);
  if (sticks.empty()) return;
  std::vector<glm::vec4> ends, styles;
  std::vector<AtomPair> bonds;
  for (const Stick& stick : sticks) {
    const float radius = stick.is_uncut ? -stick.radius : stick.radius;
    bonds.push_back({static_cast<int>(ends.size()), static_cast<int>(ends.size()) + 1});
    ends.insert(ends.end(), {{stick.from, 0}, {stick.to, 0}});
    styles.insert(styles.end(), {{stick.from_colour, radius}, {stick.to_colour, radius}});
  }
  gl::fill(buffers.ends, ends);
  gl::fill(buffers.atoms.styles, styles);
  gl::fill(buffers.atoms.bonds, bonds);
}

void upload_mesh(MoleculeBuffers::Mesh& buffers, const SurfaceMesh& mesh) {
  buffers.triangle_count = std::ssize(mesh.triangles);
  if (mesh.triangles.empty()) return;
  gl::fill(buffers.vertices, mesh.vertices);
  gl::fill(buffers.triangles, mesh.triangles);
}

void upload_colours(const gl::Buffer& buffer, const std::vector<glm::vec3>& colours, const Mask& marked) {
  std::vector<glm::vec4> styles(std::max(colours.size(), marked ? marked->size() : 0));
  for (std::size_t i = 0; i < styles.size(); ++i)
    styles[i] = {colours.empty() ? glm::vec3(0) : colours[i], marked && (*marked)[i] ? 1 : 0};
  gl::fill(buffer, styles);
}

}  // namespace

void MoleculeBuffers::upload_depiction(const Mask& marked) {
  atom_sets.clear();
  for (const Depiction::Atoms& set : depiction_.atoms) {
    Atoms& atoms =
        atom_sets
            .emplace_back(
                AtomSet{.stick_radius = set.stick_radius, .opacity = set.opacity, .shows_through = set.shows_through})
            .atoms;
    std::vector<glm::vec4> styles = set.styles;
    for (const int atom : set.drawn)
      if (depiction_.is_uncut[atom]) styles[atom].w = -styles[atom].w;
    gl::fill(atoms.styles, styles);
    gl::fill(atoms.drawn, set.drawn);
    gl::fill(atoms.bonds, set.single_bonds);
    atoms.drawn_count = std::ssize(set.drawn);
    atoms.bond_count = std::ssize(set.single_bonds);
  }
  cartoons.clear();
  for (const Depiction::Ribbons& ribbons : depiction_.cartoons)
    upload_colours(cartoons.emplace_back(Mesh{.opacity = ribbons.opacity}).colours, ribbons.colours, nullptr);
  surfaces.clear();
  for (const Depiction::Surface& surface : depiction_.surfaces) {
    surfaces.push_back(
        {.has_colours = !surface.colours.empty(), .has_marks = marked != nullptr, .opacity = surface.opacity});
    upload_colours(surfaces.back().styles, surface.colours, marked);
  }
}

void MoleculeBuffers::follow_atoms(const RenderData& data, const Look& look) {
  for (std::size_t n = 0; n < atom_sets.size(); ++n)
    upload_sticks(atom_sets[n].multiple_bonds, multiple_bond_sticks(depiction_, depiction_.atoms[n], data));
  for (std::size_t n = 0; n < cartoons.size(); ++n)
    upload_mesh(cartoons[n], depiction_.cartoons[n].cartoon.mesh(*data.atoms));
  const MembraneDisc disc = membrane_disc(data, look);
  upload_mesh(membrane, disc.mesh);
  if (membrane.triangle_count > 0) upload_colours(membrane.colours, {kMembraneColour}, nullptr);
  upload_sticks(rims, disc.rims);
  upload_sticks(gaps, gap_dashes(depiction_, data));
  upload_sticks(dashes, hydrogen_bond_dashes(depiction_, data));
}

void MoleculeBuffers::update(const RenderData& data, const Look& look, const Mask& marked) {
  if (DepictionKey key = depiction_depends_on(data, look, marked); depicted_ != key) {
    depicted_.reset();  // until it is whole
    followed_.reset();
    depiction_ = depict(data, look, marked);
    upload_depiction(marked);
    depicted_ = std::move(key);
  }
  if (const std::tuple subject{data.atoms, data.membrane, look.membrane}; followed_ != subject) {
    follow_atoms(data, look);
    followed_ = subject;
  }
}

}  // namespace molvolt
