#pragma once

#include <vector>

#include "compute/prepare/group.hpp"

// Leaving out what is not wanted, and what would count twice.
namespace molvolt {

// Of residues that are each other's alternate locations under different numbers, keeps the most occupied.
void drop_minor_locations(std::vector<Group>& groups, Findings& findings);

// Drops what `keep` does not cover, and duplicates, such as an assembly makes of an ion on its axis.
void drop_unwanted(std::vector<Group>& groups, Keep keep, Findings& findings);

// Of water that is kept, and has four or five points. A file of atoms alone does not say which model that is.
void remove_extra_points(std::vector<Group>& groups, Findings& findings);

// In a simulation's box the singly charged ions are solvent. Without their water they would count as part of the
// molecule.
void drop_salt_of_box(const Structure& input, std::vector<Group>& groups, Findings& findings);

}  // namespace molvolt
