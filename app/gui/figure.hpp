#pragma once

#include <span>

#include "app/gui/annotator.hpp"
#include "app/gui/overlay.hpp"
#include "compute/core/image.hpp"
#include "render/scene_renderer.hpp"

namespace molvolt {

// A ViewState is all that a picture shows: the data of its sides, with the settings and the camera.
struct ViewState {
  const Document& document;
  const Settings& settings;
  std::span<const RenderView> sides;  // as in Sides
  Camera camera;
  Highlight highlight;

  PanelRow panels(const FigureSettings& figure) const {
    return panels_of(sides_in(sides), document, settings, camera, figure);
  }
  std::vector<RenderView> views_of(const Panel& panel) const;
  Shot shot(glm::ivec2 size) const {
    return {.look = settings.picture.look, .camera = camera, .size = size, .highlight = highlight};
  }
  Shot shot_of(const Panel& panel, glm::ivec2 size) const {
    return {.look = panel.look, .camera = panel.camera, .size = size, .highlight = highlight};
  }
};

// Draws the legend, the marks and the labels, with the current ImGui context.
std::vector<DrawnLabel> annotate(const ViewState& view_state, const PictureLayout& layout, Background background,
                                 Annotator& annotator);

// A FigureMaker draws pictures of any size, a tile at a time, with the current OpenGL context.
class FigureMaker {
 public:
  // The lettering is as large as suits the figure's size, unless `type_scale` is given.
  Image draw(const ViewState& view_state, const FigureSettings& figure, std::optional<float> type_scale = std::nullopt);

 private:
  SceneRenderer renderer_;
  Canvas blank_;  // for the parts that have only lettering
  Overlay overlay_;
  Annotator annotator_;
};

}  // namespace molvolt
