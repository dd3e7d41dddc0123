#pragma once

#include <imgui.h>

#include "app/state/settings.hpp"

namespace molvolt {

// Writes the molecule's name, the model and a colour bar over the picture between these corners.
// `map` is the file's, if that is what is shown.
void draw_legend(const Structure& structure, const Map* map, const Settings& settings, ImVec2 top_left,
                 ImVec2 bottom_right);

}  // namespace molvolt
