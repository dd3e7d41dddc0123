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
  std::vector<int> residues;  // its own number for each mutation's residue
};

// The protein prepared again with those side chains built anew, where they do not clash. No other heavy atom moves.
Mutant mutate(const Structure& structure, std::span<const Mutation> mutations,
              const ParameterSet& parameters = amber_parameters());

// One atom with its charge and radius, by its residue's name.
Structure prepared_ion(const char* residue_name, const ParameterSet& parameters = amber_parameters());

}  // namespace molvolt
