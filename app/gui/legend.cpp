#include "app/gui/legend.hpp"

#include <algorithm>
#include <cmath>

#include "app/panels/widgets.hpp"

namespace molvolt {
namespace {

using ui::em;

constexpr float kTitleSize = 1.25F, kCaptionSize = 0.9F, kKeyHeight = 3.5F, kTextMargin = 0.4F;  // in em

ImU32 packed(const glm::vec3& colour, float alpha = 1) {
  return ImGui::ColorConvertFloat4ToU32({colour.r, colour.g, colour.b, alpha});
}

ImVec2 size_of_text(const std::string& words, float size, float width) {
  return words.empty() ? ImVec2() : ImGui::GetFont()->CalcTextSizeA(em(size), FLT_MAX, width, words.c_str());
}

// Returns its height. It wraps at the width.
float centred_text(ImDrawList& list, ImVec2 top, const std::string& words, ImU32 ink, float size = 1, float width = 0) {
  const ImVec2 extent = size_of_text(words, size, width);
  list.AddText(ImGui::GetFont(), em(size), {std::round(top.x - extent.x / 2), std::round(top.y)}, ink, words.c_str(),
               nullptr, width);
  return extent.y;
}

float room_for_text(float width) { return std::max(width - em(2 * kTextMargin), em(2)); }

void draw_key(ImDrawList& list, const ColourKey& key, ImVec2 top_centre, float width, const TextColours& colours) {
  centred_text(list, top_centre, key.title, colours.plain);
  const float left = std::round(top_centre.x - width / 2);
  const float top = std::round(top_centre.y + em(1.2F)), bottom = std::round(top + em(0.75F));
  const auto x_at = [&](double place, std::size_t parts) {
    return std::round(left + width * static_cast<float>(place / static_cast<double>(parts)));
  };
  const std::size_t parts = key.colours.size() - (key.is_stepped ? 0 : 1);
  for (std::size_t n = 0; n < parts; ++n) {
    const ImU32 from = packed(key.colours[n]), to = packed(key.colours[key.is_stepped ? n : n + 1]);
    const auto place = static_cast<double>(n);
    list.AddRectFilledMultiColor({x_at(place, parts), top}, {x_at(place + 1, parts), bottom}, from, to, to, from);
  }
  const std::size_t spans = key.labels.size() - (key.is_stepped ? 0 : 1),
                    ticks = key.is_stepped ? 0 : spans * kContoursPerSide;
  for (std::size_t n = 0; ticks > 0 && n <= ticks; ++n) {
    const float x = x_at(static_cast<double>(n), ticks), half = std::max(em(0.03F), 0.5F);
    list.AddRectFilled({x - half, bottom}, {x + half, bottom + em(0.22F)}, colours.plain);
  }
  for (std::size_t n = 0; n < key.labels.size(); ++n)
    centred_text(list, {x_at(static_cast<double>(n) + (key.is_stepped ? 0.5 : 0), spans), bottom + em(0.25F)},
                 key.labels[n], colours.plain);
}

}  // namespace

TextColours::TextColours(Background background) {
  const bool dark = background == Background::dark;
  plain = dark ? IM_COL32(236, 238, 243, 255) : IM_COL32(20, 22, 28, 255);
  quiet = dark ? ImGui::ColorConvertFloat4ToU32(ui::kQuiet) : IM_COL32(80, 85, 96, 255);
  mark = packed(kMarkColour);
  ground = packed(dark ? kBackgroundColour : glm::vec3(1));
  backdrop = packed(dark ? kBackgroundColour : glm::vec3(1), 0.8F);
}

// In a picture that is too small for its lettering, that is cut off, and half of the height stays the molecule's.
PictureLayout lay_out(PanelRow row, const Area& whole) {
  const glm::vec2 size = whole.size();
  const auto count = static_cast<float>(std::max<std::size_t>(row.panels.size(), 1));
  const float room = room_for_text(size.x / count);
  float heading = 0;
  for (const Panel& panel : row.panels)
    heading = std::max(heading, size_of_text(panel.title, kTitleSize, room).y + size_of_text(panel.caption, 1, room).y);
  float foot =
      (row.keys.empty() ? 0 : em(kKeyHeight)) + size_of_text(row.caption, kCaptionSize, room_for_text(size.x)).y;
  heading = std::round(std::min(heading > 0 ? heading + em(1.5F * kTextMargin) : 0, 0.2F * size.y));
  foot = std::round(std::min(foot > 0 ? foot + em(1.5F * kTextMargin) : 0, 0.3F * size.y));

  PictureLayout layout{std::move(row),
                       {whole.top_left, {whole.bottom_right.x, whole.top_left.y + heading}},
                       {{whole.top_left.x, whole.bottom_right.y - foot}, whole.bottom_right}};
  const auto edge = [&](std::size_t n) {
    return whole.top_left.x + std::floor(size.x * static_cast<float>(n) / count);
  };
  for (std::size_t n = 0; n < layout.row.panels.size(); ++n)
    layout.pictures.push_back({{edge(n), layout.headings.bottom_right.y}, {edge(n + 1), layout.foot.top_left.y}});
  return layout;
}

void draw_legend(const PictureLayout& layout, const TextColours& colours) {
  ImDrawList& list = *ImGui::GetBackgroundDrawList();
  const PanelRow& row = layout.row;
  for (std::size_t n = 0; n < row.panels.size(); ++n) {
    const Area& picture = layout.pictures[n];
    const Panel& panel = row.panels[n];
    const float room = room_for_text(picture.size().x);
    ImVec2 top{picture.at({0.5F, 0}).x, layout.headings.top_left.y + em(kTextMargin)};
    list.PushClipRect({picture.top_left.x, layout.headings.top_left.y}, {picture.bottom_right.x, picture.top_left.y});
    top.y += centred_text(list, top, panel.title, colours.plain, kTitleSize, room);
    centred_text(list, top, panel.caption, colours.quiet, 1, room);
    list.PopClipRect();
    if (n > 0 && panel.look.slab)  // such pictures fill their panels
      list.AddRectFilled({picture.top_left.x - em(0.2F), picture.top_left.y},
                         {picture.top_left.x + em(0.2F), picture.bottom_right.y}, colours.ground);
  }

  const Area& foot = layout.foot;
  list.PushClipRect(foot.top_left, foot.bottom_right);
  ImVec2 top{foot.at({0.5F, 0}).x, foot.top_left.y + em(kTextMargin)};
  const auto keys = static_cast<float>(row.keys.size());
  const float pitch = std::min(em(21), foot.size().x / std::max(keys, 1.0F));
  const float bar = std::clamp(pitch - em(2.6F), 0.5F * pitch, 0.8F * pitch);  // the figures at its ends need room
  for (std::size_t n = 0; n < row.keys.size(); ++n)
    draw_key(list, row.keys[n], {top.x + pitch * (static_cast<float>(n) - (keys - 1) / 2), top.y}, bar, colours);
  top.y += row.keys.empty() ? 0 : em(kKeyHeight);
  centred_text(list, top, row.caption, colours.quiet, kCaptionSize, room_for_text(foot.size().x));
  list.PopClipRect();
}

}  // namespace molvolt
