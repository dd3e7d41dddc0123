#pragma once

#include <span>

#include "compute/bench/results.hpp"

namespace molvolt::ui {

// Draws them side by side, in all the room that is left.
void draw_charts(std::span<const lab::Chart> charts);

}  // namespace molvolt::ui
