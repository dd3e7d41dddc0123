#pragma once

#include <span>
#include <vector>

#include "compute/prepare/draft.hpp"

// The groups whose protonation follows the pH. compute/titration finds their states, and these functions apply them.
namespace molvolt {

// Gives each group its key, and each amino acid that is not held its state at the settings' pH.
void take_states_at_ph(std::vector<Group>& groups, const PreparationSettings& settings, Findings& findings);

// The state that an amino acid has at a pH when it is alone in water. Any other name stays as it is.
std::string model_state(const std::string& amino_acid, double ph);

// The mean charge of a side chain or a chain's end that is alone in water; 0 if it does not ionise.
double model_charge(std::string_view group, double ph);

std::vector<IonisableGroup> list_ionisable_groups(const std::vector<Group>& groups, const Draft& draft);

void take_mean_charges(Structure& prepared, std::span<const GroupAtPh> groups);

// The charges of a structure that was prepared with a pH, with its groups at these charges, or at these means. No
// hydrogen is added or removed: the difference goes to each group's heavy atoms.
std::vector<double> charges_at_ph(const Structure& structure, std::span<const GroupAtPh> groups, bool are_means);

}  // namespace molvolt
