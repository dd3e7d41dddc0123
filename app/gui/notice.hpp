#pragma once

#include <algorithm>
#include <functional>

#include "app/gui/legend.hpp"
#include "app/panels/widgets.hpp"

namespace molvolt {

// A box over the top of the picture, with buttons under its words.
inline void notice(const char* id, const Area& picture, const ImVec4& colour, const std::string& words,
                   const std::function<void()>& buttons) {
  using ui::em;
  const float width = std::clamp(picture.bottom_right.x - picture.top_left.x, em(24), em(34));
  ImGui::SetNextWindowPos(
      {std::max(width, picture.top_left.x + picture.bottom_right.x) / 2, picture.top_left.y + em(5.5F)},
      ImGuiCond_Always, {0.5F, 0});
  ImGui::SetNextWindowSize({width, 0});
  ImGui::PushStyleColor(ImGuiCol_Border, colour);
  ImGui::PushStyleVar(ImGuiStyleVar_WindowBorderSize, 1);
  ImGui::PushStyleVar(ImGuiStyleVar_WindowRounding, em(0.3F));
  if (ImGui::Begin(id, nullptr,
                   ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove | ImGuiWindowFlags_NoFocusOnAppearing)) {
    ui::text(words, colour);
    ui::begin_group(id);
    buttons();
    ui::end_group();
  }
  ImGui::End();
  ImGui::PopStyleVar(2);
  ImGui::PopStyleColor();
}

}  // namespace molvolt
