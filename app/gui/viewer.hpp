#pragma once

#include <glm/glm.hpp>
#include <optional>

#include "app/gui/frame_stats.hpp"
#include "app/gui/window.hpp"
#include "app/panels/lab_pages.hpp"
#include "compute/core/image.hpp"
#include "engine/input/document.hpp"
#include "engine/operations/compute_context.hpp"
#include "engine/settings/camera.hpp"
#include "engine/settings/controls.hpp"

namespace molvolt {

// ViewerOptions say how the window starts and when it ends, apart from the scene that it shows.
struct ViewerOptions {
  std::optional<Camera> camera;  // from a scene's file
  bool spin = false;
  bool allow_interop = true;
  ui::LabState lab;
  std::filesystem::path lab_results;
  std::optional<double> quit_after;  // seconds from the first map
  std::string fault;                 // the GPU fault that ended the viewer before this one
};

// A ViewerReport says how the window ran, once it has closed.
struct ViewerReport {
  Rates rates;                                // since the first map
  std::vector<StageTime> drawing, computing;  // where each thread's time has gone since then
  bool interop;
  Image last_picture;  // of the whole window
};

// Shows the window, and returns when it is closed. If the GPU fails, the scene goes on with the CPU.
ViewerReport run_viewer(Window& window, ComputeContext& context, const Document& document, const SceneState& state,
                        const ViewerOptions& options);

}  // namespace molvolt
