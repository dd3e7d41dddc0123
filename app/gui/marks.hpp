#pragma once

#include "app/gui/legend.hpp"
#include "render/camera.hpp"

// What is drawn over the molecule, and never hidden by it.
namespace molvolt {

// The probes, each with an arrow for its field, and the dipole.
void draw_marks(const Frame& frame, const Measures& measures, const Look& look, const Viewpoint& viewpoint,
                const Area& area, const Inks& inks);

void draw_label(ImVec2 at, const std::string& words, const Inks& inks);  // above and to the right

}  // namespace molvolt
