#pragma once

// This header has moved. Only app/cli still includes it by this name.
#include "compute/platform/host.hpp"

namespace molvolt::cpu {
using molvolt::usable_cores;
}  // namespace molvolt::cpu
