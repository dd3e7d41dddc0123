#pragma once

#include <optional>
#include <vector>

#include "compute/core/compound.hpp"

namespace molvolt {

// These find the atoms that a file gives, with the bonds that their distances show, in a compound's definition. The
// result has each given atom's index there. Neither compound has hydrogen atoms, and bonds to metals do not count.

// By their names. Nothing if a name is unknown, or if more than `most_faults` bonds are too long or should not be
// there.
std::optional<std::vector<int>> match_by_names(const Compound& given, const Compound& definition, int most_faults = 0);

constexpr double kSamePlace = 0.1;  // Å

// By where they lie. Nothing unless each given atom lies on one of the definition's.
std::optional<std::vector<int>> match_by_places(const Compound& given, const Compound& definition);

// By elements and bonds alone. Of several ways, it takes the one whose bond orders suit the lengths best.
std::optional<std::vector<int>> match_by_bonds(const Compound& given, const Compound& definition);

}  // namespace molvolt
