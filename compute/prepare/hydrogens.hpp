#pragma once

#include "compute/prepare/draft.hpp"

namespace molvolt {

// Places the missing hydrogens. Those that can turn go towards acceptors, and away from metals and other atoms.
void add_hydrogens(Draft& draft);

}  // namespace molvolt
