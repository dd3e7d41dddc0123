#pragma once

#include "compute/prepare/draft.hpp"

namespace molvolt {

// The force field's terms for the atoms that have templates. With over `most_atoms`, there are none.
Topology make_topology(const Draft& draft, Index most_atoms);

}  // namespace molvolt
