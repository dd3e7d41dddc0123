#pragma once

#include "compute/prepare/draft.hpp"

namespace molvolt {

// Places the missing heavy atoms, with the torsions that clash least.
void build_heavy_atoms(Draft& draft);

}  // namespace molvolt
