#include <fmt/format.h>
#include <implot.h>

#include <algorithm>
#include <vector>

#include "app/panels/lab_pages.hpp"
#include "app/panels/widgets.hpp"

namespace molvolt::ui {
namespace {

void axis_row(const char* label, const std::vector<Tunable>& tunables, int& place, int& other) {
  std::vector<Segment> names;
  names.reserve(tunables.size());
  for (const Tunable& tunable : tunables) names.push_back({tunable.label, tunable.explanation});
  const int last = static_cast<int>(tunables.size()) - 1;
  const int before = std::min(place, last);
  const int now = segments(row(label).c_str(), names, before);
  if (now == before) return;
  if (now == std::min(other, last)) other = before;
  place = now;
}

// Returns whether it was clicked.
bool cell(const std::string& name, const Trial* trial, double best, bool chosen, ImVec2 size) {
  const bool timed = trial != nullptr && trial->seconds > 0;
  const float speed = timed ? static_cast<float>(best / trial->seconds) : 0;
  const ImVec4 colour = timed ? ImPlot::SampleColormap(speed * speed * speed, ImPlotColormap_Viridis)
                              : ImGui::GetStyleColorVec4(ImGuiCol_Header);
  for (const ImGuiCol part : {ImGuiCol_Button, ImGuiCol_ButtonHovered, ImGuiCol_ButtonActive})
    ImGui::PushStyleColor(part, colour);
  ImGui::PushStyleColor(ImGuiCol_Text, speed > 0.85F ? ImVec4{0, 0, 0, 1} : ImGui::GetStyleColorVec4(ImGuiCol_Text));
  ImGui::PushStyleColor(ImGuiCol_Border, ImVec4{1, 0.25F, 0.25F, 1});
  ImGui::PushStyleVar(ImGuiStyleVar_FrameBorderSize, chosen ? em(0.2F) : 0);
  const bool clicked = ImGui::Button(((timed              ? duration(trial->seconds)
                                       : trial != nullptr ? "cannot run"
                                                          : "") +
                                      "###cell")
                                         .c_str(),
                                     size);
  name_control(name);
  ImGui::PopStyleVar();
  ImGui::PopStyleColor(5);
  if (trial != nullptr)
    tooltip(timed ? fmt::format("{:.0f} % of the best speed here; error {:.1e}. A click applies it.", 100 * speed,
                                trial->error)
                  : trial->problem);
  return clicked && timed;
}

void heat_map(const std::vector<Trial>& trials, const Tunable& across, const Tunable& down, KernelChoice* choice) {
  const double best = lab::best_seconds(trials);
  const std::vector<int> rows = down.field == across.field ? std::vector{0} : down.choices;
  const ImVec2 gap = ImGui::GetStyle().ItemSpacing;
  const ImVec2 room = ImGui::GetContentRegionAvail();
  const float margin = em(8);
  const ImVec2 size{(room.x - margin) / static_cast<float>(across.choices.size()) - gap.x,
                    std::clamp((room.y - em(3)) / static_cast<float>(rows.size()) - gap.y, em(1.3F), em(4))};
  const auto heading = [&](const std::string& words, float left, float width) {
    ImGui::SameLine(left + (width - ImGui::CalcTextSize(words.c_str()).x) / 2);
    text(words);
  };
  text("");
  heading(across.label, margin, room.x - margin);
  text(rows.size() > 1 ? down.label : "");
  for (std::size_t n = 0; n < across.choices.size(); ++n)
    heading(std::to_string(across.choices[n]), margin + static_cast<float>(n) * (size.x + gap.x), size.x);

  for (const int y : rows) {
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    ImGui::GetWindowDrawList()->AddText({corner.x + margin - em(3), corner.y + (size.y - em(1)) / 2},
                                        ImGui::GetColorU32(ImGuiCol_Text), y > 0 ? std::to_string(y).c_str() : "");
    text("");
    for (const int x : across.choices) {
      const auto is_here = [&](const LaunchSettings& launch) {
        return launch.*across.field == x && (y == 0 || launch.*down.field == y);
      };
      const auto found = std::ranges::find_if(trials, is_here, &Trial::launch);
      ImGui::SameLine(x == across.choices.front() ? margin : 0);
      ImGui::PushID(y * 10000 + x);
      if (cell(fmt::format("{}, {}", x, y), found == trials.end() ? nullptr : &*found, best,
               choice != nullptr && is_here(choice->launch), size) &&
          choice != nullptr)
        choice->launch = found->launch;
      ImGui::PopID();
    }
  }
}

}  // namespace

void tuning_page(const lab::Result& result, KernelChoice* choice, lab::Switches& switches) {
  if (choice == nullptr) {
    constexpr std::size_t kMostCells = 16;  // along one side
    std::vector<Tunable> axes = lab::tunables_tried(result.trials);
    std::erase_if(axes, [](const Tunable& axis) { return axis.choices.size() > kMostCells; });
    if (!axes.empty()) heat_map(result.trials, axes.front(), axes.back(), nullptr);
    return;
  }
  const std::vector<Tunable>& tunables = choice->variant->tunables;
  if (tunables.size() > 2) {
    axis_row("Across", tunables, switches.heat_x, switches.heat_y);
    axis_row("Down", tunables, switches.heat_y, switches.heat_x);
  }
  if (const auto axes = lab::heat_axes(*choice->variant, switches);
      !axes.empty() && result.kernel == choice->variant->name)
    heat_map(result.trials, *axes.front(), *axes.back(), choice);
}

}  // namespace molvolt::ui
