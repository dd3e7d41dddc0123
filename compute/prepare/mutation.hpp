#pragma once

#include <array>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "compute/core/structure.hpp"
#include "compute/prepare/parameter_set.hpp"

namespace molvolt {

inline constexpr std::array<const char*, 20> kAminoAcids{"ALA", "ARG", "ASN", "ASP", "CYS", "GLN", "GLU",
                                                         "GLY", "HIS", "ILE", "LEU", "LYS", "MET", "PHE",
                                                         "PRO", "SER", "THR", "TRP", "TYR", "VAL"};

struct Mutation {
  int residue;
  std::string to;  // an amino acid, or one of its protonation states
};

// Reads "A:35=GLN,52=N" and "E35Q". Throws a UsageError that says what is wrong.
std::vector<Mutation> parse_mutations(const Structure& structure, std::string_view text,
                                      const ParameterSet& parameters = amber_parameters());

struct Mutant {
  Structure structure;
  std::vector<int> residues;  // for each mutation, its residue's index in this structure
};

// Prepares the protein again, with the mutated side chains built anew where they do not clash. No other heavy atom
// moves.
Mutant mutate(const Structure& structure, std::span<const Mutation> mutations,
              const ParameterSet& parameters = amber_parameters());

// A structure of one ion, with its charge and radius. The name is a residue's, such as "NA".
Structure prepared_ion(const char* residue_name, const ParameterSet& parameters = amber_parameters());

}  // namespace molvolt
