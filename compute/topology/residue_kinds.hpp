#pragma once

#include <array>
#include <cstdint>
#include <string_view>
#include <vector>

#include "compute/core/structure.hpp"

namespace molvolt {

enum class ResidueKind : std::uint8_t { protein, nucleic, water, ion, ligand };

inline bool is_polymer(ResidueKind kind) { return kind == ResidueKind::protein || kind == ResidueKind::nucleic; }

// Judges each residue by its atoms and not its name, so that modified residues and every force field's names are
// recognised too.
std::vector<ResidueKind> residue_kinds(const Structure& structure);

inline constexpr std::array<const char*, 20> kAminoAcids{"ALA", "ARG", "ASN", "ASP", "CYS", "GLN", "GLU",
                                                         "GLY", "HIS", "ILE", "LEU", "LYS", "MET", "PHE",
                                                         "PRO", "SER", "THR", "TRP", "TYR", "VAL"};
constexpr std::string_view kAminoAcidLetters = "ARNDCQEGHILKMFPSTWYV";

// A polymer's residue in the one-letter code, whatever its protonation state. X if it has no letter.
char letter_of(const Residue& residue, ResidueKind kind);

enum class SideChain : std::uint8_t { acidic, basic, polar, hydrophobic, other };
SideChain side_chain_of(const Residue& residue, ResidueKind kind);

// For each residue, the number of its chain, counting from 0. Where the file names no chains, a TER starts a new one.
std::vector<int> chain_numbers(const Structure& structure, const std::vector<ResidueKind>& kinds);

// What an atom's B-factor is multiplied by to give a pLDDT from 0 to 100. Some predictors write it from 0 to 1.
float plddt_per_b_factor(const Structure& structure);

// A Backbone holds the indices of the atoms that a residue's backbone runs through, with -1 for those that it lacks.
struct Backbone {
  int n = -1, ca = -1, c = -1, o = -1;
  int c4 = -1, c3 = -1, c1 = -1, n1 = -1, n3 = -1, n9 = -1;  // C4', C3', C1', and those of a base
};

std::vector<Backbone> backbones_of(const Structure& structure);

}  // namespace molvolt
