#pragma once

#include "app/gui/legend.hpp"
#include "engine/settings/camera.hpp"

// What is drawn over the molecule, and never hidden by it.
namespace molvolt {

// The probes, each with an arrow for its field, and the dipole.
void draw_marks(const RenderData& data, const Measures& measures, const Look& look, const Viewpoint& viewpoint,
                const Area& area, const TextColours& colours);

void draw_ring(ImVec2 at, const std::string& words, const Area& area);  // in the window, with the words below it
void draw_label(ImVec2 at, const std::string& words, const TextColours& colours);  // above `at`, to its right

}  // namespace molvolt
