#pragma once

#include <glm/glm.hpp>

#include "app/state/molecule.hpp"
#include "app/state/settings.hpp"
#include "compute/engine/devices.hpp"
#include "compute/model/image.hpp"
#include "compute/model/progress.hpp"

namespace molvolt {

// The window's picture, legend included, with no display.
Image draw_still(Devices& devices, const Document& document, const Settings& settings, glm::ivec2 size,
                 bool allow_interop, const Progress& progress);

}  // namespace molvolt
