#pragma once

#include <span>
#include <vector>

#include "compute/prepare/group.hpp"
#include "compute/prepare/ligands.hpp"
#include "compute/topology/bonds.hpp"

namespace molvolt {

// The prepared structure while its atoms are being placed. Those of templates come first, then those of ligands, then
// those with no charges.
struct Draft {
  struct Span {  // a residue that has a template
    const Template* form;
    int first_atom;
    int end() const { return first_atom + static_cast<int>(form->atoms.size()); }
  };

  const ParameterSet* parameters;
  Structure structure;
  BondGraph graph;
  std::vector<Span> spans;   // one for each of the first residues
  std::vector<int> sources;  // each atom's place in the input, or -1 if it is added
  std::vector<bool> placed;

  int template_atoms() const { return spans.empty() ? 0 : spans.back().end(); }
  const Span& span_of(int atom) const { return spans[structure.atoms[atom].residue]; }
  const TemplateAtom& form_of(int atom) const { return span_of(atom).form->atoms[atom - span_of(atom).first_atom]; }
  bool is_planar(int atom) const { return parameters->type(form_of(atom).type).planar; }
  std::uint8_t element(int atom) const { return structure.atoms[atom].element; }
  const Vec3d& position(int atom) const { return structure.positions[atom]; }

  void put(int atom, const Vec3d& at) {
    structure.positions[atom] = at;
    placed[atom] = true;
  }
};

// With every atom that the input gives already placed.
Draft make_draft(const std::vector<Group>& groups, std::span<const Ligand> ligands, const ParameterSet& parameters,
                 Findings& findings);

}  // namespace molvolt
