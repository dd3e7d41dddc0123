#pragma once

#include <span>
#include <string>
#include <vector>

#include "compute/prepare/group.hpp"

namespace molvolt {

// Chooses each amino acid's protonation: by the user's requests first, then disulfides, then any pH, then histidine's
// tautomers. Everything in the file counts as their surroundings, even what will be left out. `source` is for messages.
void choose_states(std::vector<Group>& groups, const PreparationSettings& settings, const std::string& source,
                   Findings& findings);

const char* describe_tautomer(const std::string& histidine);

// For a place such as "A:57" or "57". One in a chain holds for its copies in an assembly too, which are named like
// "A-2".
bool is_at_place(const Residue& residue, const std::string& place);

// Reads "A:57=HIP". Throws a UsageError if that is not what it looks like.
Protonation parse_protonation(std::string_view text, const ParameterSet& parameters = amber_parameters());

}  // namespace molvolt
