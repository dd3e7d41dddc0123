#pragma once

#include "compute/bench/run.hpp"

namespace molvolt::lab {

// Takes one update through each of its stages, by the route that the switches choose and by the best and worst ones.
void time_update(const Run& run);

}  // namespace molvolt::lab
