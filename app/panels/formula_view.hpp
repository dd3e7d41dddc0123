#pragma once

#include <optional>
#include <string>

#include "compute/core/compound.hpp"

namespace molvolt::ui {

struct ChargeChange {
  int atom, charge;
};

// Draws a compound as a skeletal formula in the room that is left. `smiles` tells one compound from another. Returns
// the change that a click on an atom asks for.
std::optional<ChargeChange> formula_view(const Compound& compound, const std::string& smiles);

}  // namespace molvolt::ui
