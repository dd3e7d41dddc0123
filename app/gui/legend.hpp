#pragma once

#include <imgui.h>

#include "engine/output/captions.hpp"

namespace molvolt {

// An Area is a rectangle of the window or of a figure, in ImGui's coordinates.
struct Area {
  ImVec2 top_left, bottom_right;

  glm::vec2 size() const { return {bottom_right.x - top_left.x, bottom_right.y - top_left.y}; }
  ImVec2 at(glm::vec2 share) const { return {top_left.x + share.x * size().x, top_left.y + share.y * size().y}; }
  glm::vec2 share_of(ImVec2 point) const { return glm::vec2(point.x - top_left.x, point.y - top_left.y) / size(); }
};

// TextColours are the colours of what is written on a picture, chosen to suit its background.
struct TextColours {
  explicit TextColours(Background background);
  ImU32 plain, quiet, mark, uncharged, backdrop;
};

// The molecule's name, the model, the levels and the colour bar, over a picture.
void draw_legend(const RenderData& data, const Caption& caption, const Settings& settings, const Area& area,
                 const TextColours& colours);

}  // namespace molvolt
