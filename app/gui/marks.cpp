#include "app/gui/marks.hpp"

#include <fmt/format.h>

#include "app/panels/widgets.hpp"
#include "engine/output/captions.hpp"
#include "engine/output/tables.hpp"
#include "render/picking.hpp"

namespace molvolt {
namespace {

using ui::em;

ImVec2 to_imgui(glm::vec2 point) { return {point.x, point.y}; }

// A Sketch draws flat arrows and dots over the picture, at the places where points of the scene appear.
class Sketch {
 public:
  Sketch(const Viewpoint& viewpoint, const Area& area, const TextColours& colours)
      : viewpoint_(viewpoint), area_(area), colours_(colours) {}

  std::optional<glm::vec2> pixel(const Vec3d& point) const {
    const std::optional<glm::vec2> share = project(viewpoint_, gl::to_glm(point));
    return share ? std::optional(glm::vec2(area_.at(*share).x, area_.at(*share).y)) : std::nullopt;
  }

  // With a dark rim, to show on any colour.
  void arrow(const Vec3d& from, const Vec3d& to, float width) const {
    const auto tail = pixel(from);
    const auto tip = pixel(to);
    if (!tail || !tip || glm::distance(*tail, *tip) < 3 * width) return;
    const glm::vec2 along = glm::normalize(*tip - *tail);
    const glm::vec2 aside(-along.y, along.x);
    const glm::vec2 neck = *tip - 3 * width * along;
    const std::array outline{to_imgui(*tail - aside * (width / 2)),   to_imgui(neck - aside * (width / 2)),
                             to_imgui(neck - aside * (1.6F * width)), to_imgui(*tip),
                             to_imgui(neck + aside * (1.6F * width)), to_imgui(neck + aside * (width / 2)),
                             to_imgui(*tail + aside * (width / 2))};
    list_.AddConcavePolyFilled(outline.data(), outline.size(), colours_.mark);
    list_.AddPolyline(outline.data(), outline.size(), IM_COL32_BLACK, ImDrawFlags_Closed, em(0.06F));
  }

  void dot(const Vec3d& point, const std::string& words) const {
    const auto at = pixel(point);
    if (!at) return;
    list_.AddCircleFilled(to_imgui(*at), em(0.36F), IM_COL32_BLACK);
    list_.AddCircleFilled(to_imgui(*at), em(0.28F), colours_.mark);
    draw_label(to_imgui(*at), words, colours_);
  }

 private:
  ImDrawList& list_ = *ImGui::GetBackgroundDrawList();
  const Viewpoint& viewpoint_;
  const Area& area_;
  const TextColours& colours_;
};

// The arrow's length suits the molecule's size, and says nothing of the dipole's.
void draw_dipole(const Sketch& sketch, const RenderData& data, const TextColours& colours) {
  const std::optional<CentredDipole> dipole = centred_dipole(*data.atoms);
  if (!dipole) return;
  const Vec3d half = dipole->moment * ((0.3 * dipole->extent + 2) / length(dipole->moment));
  sketch.arrow(dipole->centre - half, dipole->centre + half, em(0.4F));
  if (const auto tip = sketch.pixel(dipole->centre + half))
    draw_label(to_imgui(*tip), fmt::format("dipole {} D", signed_figure(dipole->debye).substr(1)), colours);
}

}  // namespace

void draw_label(ImVec2 at, const std::string& words, const TextColours& colours) {
  ImDrawList& list = *ImGui::GetBackgroundDrawList();
  const ImVec2 size = ImGui::CalcTextSize(words.c_str());
  const ImVec2 corner{std::round(std::min(at.x + em(0.7F), list.GetClipRectMax().x - size.x - em(0.5F))),
                      std::round(at.y - em(0.4F) - size.y)};
  list.AddRectFilled({corner.x - em(0.25F), corner.y - em(0.1F)},
                     {corner.x + size.x + em(0.25F), corner.y + size.y + em(0.1F)}, colours.backdrop, em(0.25F));
  list.AddText(corner, colours.plain, words.c_str());
}

void draw_ring(ImVec2 at, const std::string& words, const Area& area) {
  const TextColours colours(Background::dark);
  ImDrawList& list = *ImGui::GetBackgroundDrawList();
  list.PushClipRect(area.top_left, area.bottom_right);
  list.AddCircle(at, em(0.5F), colours.mark, 0, em(0.13F));
  if (!words.empty()) draw_label({at.x, at.y + em(1.9F)}, words, colours);
  list.PopClipRect();
}

void draw_marks(const RenderData& data, const Measures& measures, const Look& look, const Viewpoint& viewpoint,
                const Area& area, const TextColours& colours) {
  constexpr double kFieldArrow = 5;  // Å
  ImGui::GetBackgroundDrawList()->PushClipRect(area.top_left, area.bottom_right);
  const Sketch sketch(viewpoint, area, colours);
  if (look.dipole) draw_dipole(sketch, data, colours);
  for (const ProbeResult& result : measures.probes) {
    const Vec3d field = data.of_other ? result.other.value_or(Reading{}).field : result.reading.field;
    if (length(field) > 0)
      sketch.arrow(result.position, result.position + field * (kFieldArrow / length(field)), em(0.2F));
    sketch.dot(result.position, std::to_string(&result - measures.probes.data() + 1));
  }
  ImGui::GetBackgroundDrawList()->PopClipRect();
}

}  // namespace molvolt
