#pragma once

#include <span>

#include "compute/prepare/moiety.hpp"
#include "compute/prepare/surroundings.hpp"

namespace molvolt {

// Gives a moiety its protonation and its tautomer: the file's or those for pH 7, and then any that the user asks for.
// `requests` are those that name this group. Throws UsageError for one that it cannot meet.
void choose_moiety_state(Moiety& moiety, const Group& group, Compound capped, std::span<const Protonation> requests,
                         const Surroundings& surroundings, bool is_crystal, Findings& findings);

// After that, and only with a pH: lists the moiety's ionisable atoms in its group, and gives those that are not held
// their charges at that pH.
void take_moiety_state_at_ph(Moiety& moiety, Group& group, Compound capped, std::span<const Protonation> requests,
                             const PreparationSettings& settings, const Surroundings& surroundings);

// Makes atoms of the moiety's hydrogens, with the input's positions and names where it has them all on an atom. If the
// input has every atom, they take its order.
void add_moiety_hydrogens(Moiety& moiety, Compound capped);

}  // namespace molvolt
