#pragma once

#include <array>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "compute/core/structure.hpp"
#include "compute/prepare/group.hpp"
#include "compute/topology/residue_kinds.hpp"

namespace molvolt {

struct Mutation {
  int residue;
  std::string to;  // an amino acid, or one of its protonation states
};

std::string amino_acid(std::string_view code);  // the residue name for a code of one letter or three; empty if neither
std::string family_of(const std::string& residue_name,
                      const ParameterSet& parameters = amber_parameters());  // HIS for HID
std::string name_of(const Structure& structure, const Mutation& mutation);   // as "A:E35Q", which parse_mutations reads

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

// For each residue, another that its side chain is bonded to, such as a sugar or the other half of a disulfide; or -1.
std::vector<int> side_chain_partners(const Structure& structure);

// Takes the side chains off the groups that are mutated, and off their copies in an assembly, so that the new ones are
// built. The mutations are of `structure`.
void apply_mutations(const Structure& structure, std::span<const Mutation> mutations, std::vector<Group>& groups,
                     Findings& findings);

// A structure of one ion, with its charge and radius. The name is a residue's, such as "NA".
Structure prepared_ion(const char* residue_name, const ParameterSet& parameters = amber_parameters());

}  // namespace molvolt
