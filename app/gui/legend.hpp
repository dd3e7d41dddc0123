#pragma once

#include <imgui.h>

#include "engine/output/panels.hpp"

namespace molvolt {

// An Area is a rectangle of the window or of a figure, in ImGui's coordinates.
struct Area {
  ImVec2 top_left, bottom_right;

  glm::vec2 size() const { return {bottom_right.x - top_left.x, bottom_right.y - top_left.y}; }
  ImVec2 at(glm::vec2 share) const { return {top_left.x + share.x * size().x, top_left.y + share.y * size().y}; }
  glm::vec2 share_of(ImVec2 point) const { return glm::vec2(point.x - top_left.x, point.y - top_left.y) / size(); }
  bool contains(ImVec2 point) const { return share_of(point) == glm::clamp(share_of(point), 0.0F, 1.0F); }
};

// TextColours are the colours of what is written on a picture, chosen to suit its background.
struct TextColours {
  explicit TextColours(Background background);
  ImU32 plain, quiet, mark, backdrop, ground;
};

// A PictureLayout gives each part of a row of panels its own rectangle, so that no lettering covers a molecule.
struct PictureLayout {
  PanelRow row;
  Area headings, foot;         // these span the whole width
  std::vector<Area> pictures;  // one for each panel
};

// Both use the current ImGui context.
PictureLayout lay_out(PanelRow row, const Area& whole);
void draw_legend(const PictureLayout& layout, const TextColours& colours);

}  // namespace molvolt
