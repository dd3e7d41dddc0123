#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "app/panels/lab_pages.hpp"
#include "app/panels/widgets.hpp"
#include "assets/embedded.hpp"
#include "compute/core/text.hpp"
#include "compute/user/user_kernel.hpp"
#include "engine/settings/look.hpp"

namespace molvolt::ui {
namespace {

// The bars are logarithmic: the rungs span four powers of ten.
void speed_bar(const lab::Rung& rung, double slowest, double fastest) {
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  const double share = (0.3 + std::log(slowest / rung.seconds)) / (0.3 + std::log(slowest / fastest));
  const ImVec4 colour = rung.backend == "cuda" ? kAccent : rung.backend == "cpu" ? kRival : kThird;
  ImGui::GetWindowDrawList()->AddRectFilled(
      {corner.x, corner.y + em(0.12F)},
      {corner.x + static_cast<float>(share) * ImGui::GetContentRegionAvail().x, corner.y + em(0.92F)},
      ImGui::GetColorU32(colour), em(0.12F));
}

void figure(const std::string& words, const ImVec4& colour) {
  ImGui::Dummy({0, 0});
  text_on_right(words, colour);
}

void figures(const lab::Rung& rung, double gain, double slowest, double fastest) {
  ImGui::TableNextColumn();
  if (!(rung.seconds > 0)) {
    text(rung.problem.substr(0, rung.problem.find('\n')));
    return;
  }
  speed_bar(rung, slowest, fastest);
  for (const std::string& words : {(rung.share < 1 ? "≈ " : "") + duration(rung.seconds),
                                   gain < 10 ? fmt::format("{:.1f}×", gain) : with_separators(std::llround(gain)) + "×",
                                   fmt::format("{:.0e}", rung.error)}) {
    ImGui::TableNextColumn();
    figure(words, ImGui::GetStyleColorVec4(ImGuiCol_Text));
  }
}

// Returns the rung that was clicked, if one was. In a presentation, those above the chosen one are not given away.
const lab::Rung* rung_table(const std::vector<lab::Rung>& rungs, const std::string& chosen, bool presenting) {
  double slowest = 0;
  double fastest = INFINITY;
  for (const lab::Rung& rung : rungs) {
    slowest = std::max(slowest, rung.seconds);
    if (rung.seconds > 0) fastest = std::min(fastest, rung.seconds);
  }
  const lab::Rung* clicked = nullptr;
  ImGui::PushStyleVarY(ImGuiStyleVar_CellPadding, presenting ? 0 : em(0.06F));
  if (ImGui::BeginTable("rungs", 5)) {
    begin_group("ladder");
    for (const auto& [name, width] :
         {std::pair("kernel", 8.0F), {"speed (log)", 0.0F}, {"a map", 4.8F}, {"speed-up", 4.6F}, {"error", 3.2F}})
      ImGui::TableSetupColumn(name, width > 0 ? ImGuiTableColumnFlags_WidthFixed : ImGuiTableColumnFlags_WidthStretch,
                              em(width));
    for (int column = 0; column < 5; ++column) {
      ImGui::TableNextColumn();
      if (column < 2)
        text(ImGui::TableGetColumnName(), kQuiet);
      else
        figure(ImGui::TableGetColumnName(), kQuiet);
    }
    for (const lab::Rung& rung : rungs) {
      ImGui::TableNextRow();
      ImGui::TableNextColumn();
      ImGui::PushID(&rung);
      ImGui::PushStyleColor(ImGuiCol_Header, ImGui::GetStyleColorVec4(ImGuiCol_HeaderActive));
      if (ImGui::Selectable("##rung", rung.kernel == chosen, ImGuiSelectableFlags_SpanAllColumns) &&
          rung.problem.empty())
        clicked = &rung;
      name_control(rung.kernel);
      ImGui::PopStyleColor();
      ImGui::PopID();
      tooltip(rung.problem + rung.launch +
              (rung.share < 1 ? fmt::format("\nEstimated from {:.2g} % of the grid.", 100 * rung.share) : ""));
      ImGui::SameLine(0, 0);
      text(in_capitals(rung.backend) + ' ' + rung.kernel);
      figures(rung, lab::speed_up(rungs, rung), slowest, fastest);
      if (presenting && rung.kernel == chosen) break;
    }
    end_group();
    ImGui::EndTable();
  }
  ImGui::PopStyleVar();
  return clicked;
}

}  // namespace

void source_view(std::string_view source) {
  ImGui::PushFont(ImGui::GetIO().Fonts->Fonts.back(), 0.85F * ImGui::GetStyle().FontSizeBase);
  ImGui::PushStyleVarY(ImGuiStyleVar_ItemSpacing, 0);
  ImGui::PushStyleColor(ImGuiCol_FrameBg, {kBackgroundColour.r, kBackgroundColour.g, kBackgroundColour.b, 1});
  ImGui::BeginChild("source", {}, ImGuiChildFlags_FrameStyle, ImGuiWindowFlags_HorizontalScrollbar);
  ImGui::PopStyleColor();
  for (int number = 1; !source.empty(); ++number) {
    const std::string_view line = source.substr(0, source.find('\n'));
    source.remove_prefix(std::min(line.size() + 1, source.size()));
    if (line.empty() || line.starts_with("#include") || line.starts_with("namespace") ||
        line.starts_with("}  // namespace"))
      continue;
    const std::size_t comment = std::min(line.find("//"), line.size());
    ImGui::TextColored(kQuiet, "%3d ", number);
    ImGui::SameLine(0, 0);
    text(std::string(line.substr(0, comment)));
    ImGui::SameLine(0, 0);
    ImGui::TextColored(kAccent, "%s", std::string(line.substr(comment)).c_str());
  }
  ImGui::EndChild();
  ImGui::PopStyleVar();
  ImGui::PopFont();
}

void climb(KernelChoice& choice, const Ladder& ladder, PairLaw law, int rungs) {
  for (Index n = std::ranges::find(ladder, choice.variant) - ladder.begin() + rungs; n >= 0 && n < std::ssize(ladder);
       n += rungs) {
    if (with_defaults(*ladder[n]).obstacle(law)) continue;
    choice = with_defaults(*ladder[n]);
    return;
  }
}

void ladder_page(const lab::Result& result, KernelChoice& choice, const Ladder& ladder, bool presenting,
                 const std::string& user_source) {
  if (const lab::Rung* clicked = rung_table(result.rungs, choice.variant->name, presenting))
    if (const KernelVariant* kernel = find_kernel(ladder, clicked->kernel)) choice = with_defaults(*kernel);
  ImGui::Separator();
  const KernelVariant& kernel = *choice.variant;
  ImGui::BeginChild(kernel.name);
  text(fmt::format("{}: {}", kernel.name, kernel.explanation), ImGui::GetStyleColorVec4(ImGuiCol_Text));
  source_view(kernel.name == std::string_view(user::kKernelName) ? user_source : embedded(kernel.source));
  ImGui::EndChild();
}

}  // namespace molvolt::ui
