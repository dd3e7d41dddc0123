#pragma once

#include <span>
#include <vector>

#include "compute/prepare/group.hpp"
#include "compute/prepare/ligands.hpp"
#include "compute/prepare/own_terms.hpp"
#include "compute/topology/bonds.hpp"

namespace molvolt {

// A Draft is the prepared structure while its atoms are being placed. The atoms of templates come first, then those of
// ligands' files, then those with no charges.
struct Draft {
  struct TemplatedResidue {
    const Template* residue_template;
    int first_atom;
    int end() const { return first_atom + static_cast<int>(residue_template->atoms.size()); }
  };

  const ParameterSet* parameters;
  Structure structure;
  BondGraph graph;
  std::vector<TemplatedResidue> templated;  // one for each residue that has a template; these come first
  std::vector<int> sources;                 // each atom's index in the input, or -1 if it is added
  std::vector<bool> placed;
  std::map<std::vector<int>, std::vector<double>> own_terms;  // by their atoms, from the lower end
  std::vector<Torsion> own_impropers;
  std::map<std::pair<int, int>, std::array<double, 2>> own_scales14;
  std::vector<int> restrained_metals;

  int template_atoms() const { return templated.empty() ? 0 : templated.back().end(); }
  const TemplatedResidue& templated_residue_of(int atom) const { return templated[structure.atoms[atom].residue]; }
  const TemplateAtom& template_atom(int atom) const {
    return templated_residue_of(atom).residue_template->atoms[atom - templated_residue_of(atom).first_atom];
  }
  bool is_planar(int atom) const { return parameters->type(template_atom(atom).type).planar; }
  std::uint8_t element(int atom) const { return structure.atoms[atom].element; }
  const Vec3d& position(int atom) const { return structure.positions[atom]; }

  void put(int atom, const Vec3d& at) {
    structure.positions[atom] = at;
    placed[atom] = true;
  }
};

// In the result, every atom that the input gives is placed already, and the missing ones are not.
Draft make_draft(const std::vector<Group>& groups, std::span<const Ligand> ligands, const ParameterSet& parameters,
                 const OwnTerms& own, Findings& findings);

}  // namespace molvolt
