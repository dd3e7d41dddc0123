#pragma once

#include <cstdint>
#include <vector>

#include "compute/core/structure.hpp"

namespace molvolt {

enum class ResidueKind : std::uint8_t { protein, nucleic, water, ion, ligand };

inline bool is_polymer(ResidueKind kind) { return kind == ResidueKind::protein || kind == ResidueKind::nucleic; }

// Judges each residue by its atoms and not its name, so that modified residues and every force field's names are
// recognised too.
std::vector<ResidueKind> residue_kinds(const Structure& structure);

// A Backbone holds the indices of the atoms that a residue's backbone runs through, with -1 for those that it lacks.
struct Backbone {
  int n = -1, ca = -1, c = -1, o = -1;
  int c4 = -1, c3 = -1, c1 = -1, n1 = -1, n3 = -1, n9 = -1;  // C4', C3', C1', and those of a base
};

std::vector<Backbone> backbones_of(const Structure& structure);

}  // namespace molvolt
