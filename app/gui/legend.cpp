#include "app/gui/legend.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "app/panels/widgets.hpp"

namespace molvolt {
namespace {

using ui::em;

ImU32 packed(const glm::vec3& colour, float alpha = 1) {
  return ImGui::ColorConvertFloat4ToU32({colour.r, colour.g, colour.b, alpha});
}

void centred_text(ImDrawList& list, float x, float y, const std::string& words, ImU32 ink) {
  list.AddText({std::round(x - ImGui::CalcTextSize(words.c_str()).x / 2), std::round(y)}, ink, words.c_str());
}

std::string describe_uncharged(const Structure& structure) {
  constexpr std::size_t kMostNamed = 5;
  if (structure.uncharged == 0 || !structure.report) return "";
  std::vector<std::string> names;
  for (const Finding& finding : structure.report->left_out) {
    const std::string name = finding.fate == Fate::partly_drawn ? "part of " + finding.residue : finding.residue;
    if (finding.fate != Fate::removed && std::ranges::count(names, name) == 0) names.push_back(name);
    if (names.size() <= kMostNamed) continue;
    names.back() = "…";
    break;
  }
  return fmt::format("Green, with no charges: {}", fmt::join(names, ", "));
}

// A ColourBar explains the colours of one quantity, from minus its range to plus, or from zero.
struct ColourBar {
  std::string title;
  SliceColours colours;
  double range;
  bool is_signed = true;
};

void draw_colour_bar(ImDrawList& list, const ColourBar& bar, ImVec2 centre, float half_width,
                     const TextColours& colours) {
  list.AddRectFilled({centre.x - half_width - em(1.8F), centre.y - em(2)},
                     {centre.x + half_width + em(1.8F), centre.y + em(2)}, colours.backdrop, em(0.4F));
  centred_text(list, centre.x, centre.y - em(1.7F), bar.title, colours.plain);
  const float top = centre.y - em(0.4F);
  const float bottom = centre.y + em(0.4F);
  const float origin = bar.is_signed ? centre.x : centre.x - half_width, width = centre.x + half_width - origin;
  const ImU32 zero = packed(bar.colours.zero);
  for (const auto& [side, colour] : {std::pair(-1.0F, bar.colours.negative), std::pair(1.0F, bar.colours.positive)})
    if (bar.is_signed || side > 0)
      list.AddRectFilledMultiColor({origin, top}, {origin + side * width, bottom}, zero, packed(colour), packed(colour),
                                   zero);
  for (int tick = bar.is_signed ? -kContoursPerSide : 0; tick <= kContoursPerSide; ++tick) {
    const float share = static_cast<float>(tick) / kContoursPerSide;
    const float x = origin + share * width;
    list.AddLine({x, bottom}, {x, bottom + em(0.25F)}, colours.plain);
    if (tick % kContoursPerSide == 0)
      centred_text(list, x, bottom + em(0.3F),
                   bar.is_signed ? signed_figure(share * bar.range) : fmt::format("{:.3g}", share * bar.range),
                   colours.plain);
  }
}

}  // namespace

TextColours::TextColours(Background background) {
  const bool dark = background == Background::dark;
  plain = dark ? IM_COL32(236, 238, 243, 255) : IM_COL32(20, 22, 28, 255);
  quiet = dark ? ImGui::ColorConvertFloat4ToU32(ui::kQuiet) : IM_COL32(80, 85, 96, 255);
  mark = packed(kMarkColour);
  uncharged = packed(kUnchargedColour * (dark ? 1 : 0.55F));
  backdrop = packed(dark ? kBackgroundColour : glm::vec3(1), background == Background::transparent ? 0 : 0.8F);
}

void draw_legend(const RenderData& data, const Caption& caption, const Settings& settings, const Area& area,
                 const TextColours& colours) {
  const auto [top_left, bottom_right] = area;
  ImDrawList& list = *ImGui::GetBackgroundDrawList();
  list.PushClipRect(top_left, bottom_right);
  const char* unit = info(settings.field.potential.unit).name;
  const double scale = settings.field.potential.units_per_kcal();

  std::string model = caption.model;
  if (settings.picture.look.isosurface)
    model += fmt::format("\nIsosurfaces at {} and {} {}", signed_figure(settings.picture.levels.negative * scale),
                         signed_figure(settings.picture.levels.positive * scale), unit);
  const std::string& title = caption.title;
  const ImVec2 corner{top_left.x + em(0.9F), top_left.y + em(0.7F)};
  const std::string marked = describe_uncharged(*data.structure);
  const float room = bottom_right.x - corner.x - em(0.5F);
  const auto size_of = [&](const std::string& words) {
    return ImGui::CalcTextSize(words.c_str(), nullptr, false, room);
  };
  const ImVec2 model_size = size_of(marked.empty() ? model : model + '\n' + marked);
  const float title_width = ImGui::CalcTextSize(title.c_str()).x;
  const float title_scale = std::clamp(room / title_width, 0.8F, 1.4F);
  list.AddRectFilled(
      {corner.x - em(0.5F), corner.y - em(0.3F)},
      {corner.x + std::max(model_size.x, title_scale * title_width) + em(0.5F), corner.y + em(2) + model_size.y},
      colours.backdrop, em(0.4F));
  const auto write = [&](float y, float size, ImU32 colour, const std::string& words, float wrap) {
    list.AddText(ImGui::GetFont(), em(size), {corner.x, corner.y + y}, colour, words.c_str(), nullptr, wrap);
  };
  write(0, title_scale, colours.plain, title, 0);
  write(em(1.65F), 1, colours.quiet, model, room);
  write(em(1.65F) + size_of(model).y, 1, colours.uncharged, marked, room);

  const Look& look = settings.picture.look;
  const bool slices_medium = look.slice && data.sliced != Sliced::potential;
  std::vector<ColourBar> bars;
  if (const std::optional<SurfaceScale>& own = data.surface_scale)
    bars.push_back({own->title, colour_scale(own, look).colours, own->range});
  if ((slices_medium ? look.lines : look.shows_map()) || (look.surface && !data.surface_scale))
    bars.push_back(
        {fmt::format("{} ({})", caption.quantity, unit), colours_of(Sliced::potential), look.colour_range * scale});
  if (slices_medium)
    bars.push_back({data.sliced == Sliced::ions ? "Net charge of the ions (mol/L)" : "Dielectric constant",
                    colours_of(data.sliced), data.sliced_range, data.sliced == Sliced::ions});
  ImVec2 centre{(top_left.x + bottom_right.x) / 2, bottom_right.y - em(2.5F)};
  for (const ColourBar& bar : bars) {
    draw_colour_bar(list, bar, centre, std::min(em(10), 0.36F * (bottom_right.x - top_left.x)), colours);
    centre.y -= em(4.2F);
  }
  list.PopClipRect();
}

}  // namespace molvolt
