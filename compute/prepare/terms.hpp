#pragma once

#include "compute/prepare/draft.hpp"

namespace molvolt {

// The force field's terms for the atoms that have templates.
Topology make_topology(const Draft& draft);

}  // namespace molvolt
