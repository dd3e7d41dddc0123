#pragma once

#include <span>

#include "app/gui/legend.hpp"
#include "app/gui/overlay.hpp"
#include "compute/core/image.hpp"
#include "engine/output/framing.hpp"
#include "render/scene_renderer.hpp"

namespace molvolt {

// A ViewState is all that a picture shows: one RenderView, or two side by side, with the settings and the camera.
struct ViewState {
  const Document& document;
  const Settings& settings;
  std::span<const RenderView> sides;
  Camera camera;
  Highlight highlight;

  Shot shot(glm::ivec2 size) const {
    return {.look = settings.picture.look, .camera = camera, .size = size, .highlight = highlight};
  }
  Shot shot_of(int side, glm::ivec2 size) const;
};

// Draws the legend and the marks of one side, with the current ImGui context.
void annotate(const ViewState& view_state, int side, const Area& area, const FigureSettings& figure);

// A FigureMaker draws pictures of any size, a tile at a time, with the current OpenGL context.
class FigureMaker {
 public:
  // The lettering is as large as suits the figure's size, unless `type_scale` is given.
  Image draw(const ViewState& view_state, const FigureSettings& figure, std::optional<float> type_scale = std::nullopt);

 private:
  SceneRenderer renderer_;
  Overlay overlay_;
};

}  // namespace molvolt
