#include "app/panels/lab_pages.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "app/panels/widgets.hpp"
#include "engine/settings/look.hpp"

namespace molvolt::ui {
namespace {

void draw_runner(const lab::Race::Runner& runner, double now, float side, float range) {
  constexpr int kSide = lab::Race::kSide;
  const auto rows = static_cast<int>(
      std::min<Index>(kSide, std::ranges::upper_bound(runner.finishes, now) - runner.finishes.begin()));
  ImGui::BeginGroup();
  ImGui::PushTextWrapPos(ImGui::GetCursorPosX() + side);
  ImGui::PushFont(nullptr, 1.5F * ImGui::GetStyle().FontSizeBase);
  text(rows == kSide ? "done in " + duration(runner.finishes.back()) : fmt::format("{} %", 100 * rows / kSide));
  ImGui::PopFont();
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  ImDrawList& list = *ImGui::GetWindowDrawList();
  list.AddRectFilled(corner, {corner.x + side, corner.y + side}, ImGui::GetColorU32(ImGuiCol_Header));
  const auto at = [&](int column, int row) {
    return ImVec2{corner.x + side * static_cast<float>(column) / kSide,
                  corner.y + side * static_cast<float>(row) / kSide};
  };
  for (int n = 0; n < rows * kSide; ++n) {
    const float value = runner.picture[n] / range;
    const glm::vec3 colour =
        glm::mix(kZeroColour, value < 0 ? kNegativeColour : kPositiveColour, std::min(std::abs(value), 1.0F));
    list.AddRectFilled(at(n % kSide, n / kSide), at(n % kSide + 1, n / kSide + 1),
                       ImGui::GetColorU32({colour.r, colour.g, colour.b, 1}));
  }
  ImGui::Dummy({side, side});
  text(runner.name);
  ImGui::PopTextWrapPos();
  ImGui::EndGroup();
}

void price_row(const char* label, double& dollars) {
  const std::string id = row(label);
  ImGui::SetNextItemWidth(em(8));
  ImGui::InputDouble(id.c_str(), &dollars, 0, 0, "%.0f");
  name_control(label);
  tooltip("What it costs, in dollars.");
  if (!(dollars >= 0 && dollars < 1e9)) dollars = 0;
}

}  // namespace

// The clock starts when the last runner does, and never runs ahead of what has been measured.
void race_page(const lab::Race& race, double& began) {
  if (race.runners.empty() || race.runners[0].picture.empty()) return;
  const float colour_range = lab::colour_range_of(race.runners[0]);
  const std::vector<double>& last = race.runners.back().finishes;
  if (button("Replay", 0, "Show the race again, at the rates that were measured.")) began = ImGui::GetTime();
  if (last.size() < lab::Race::kSide) began = ImGui::GetTime() - (last.empty() ? 0 : last.back());
  const ImVec2 room = ImGui::GetContentRegionAvail();
  const float side =
      std::max(em(4), std::min(room.x / static_cast<float>(race.runners.size()) - em(1), room.y - em(4.5F)));
  for (const lab::Race::Runner& runner : race.runners) {
    if (&runner != race.runners.data()) ImGui::SameLine(0, em(1));
    draw_runner(runner, ImGui::GetTime() - began + 1e-9, side, colour_range);
  }
}

void energy_page(const lab::Result& result, LabState& state) {
  price_row("CPU price ($)", state.cpu_dollars);
  price_row("GPU price ($)", state.gpu_dollars);
  if (!ImGui::BeginTable("energy", 6, ImGuiTableFlags_RowBg)) return;
  for (const char* name : {"kernel", "GFLOP/s", "watts", "joules a map", "GFLOP/s per W", "GFLOP/s per $"})
    ImGui::TableSetupColumn(name);
  ImGui::TableHeadersRow();
  for (const lab::Rung& rung : result.rungs) {
    if (!(rung.seconds > 0)) continue;
    const lab::Efficiency efficiency = lab::efficiency_of(result, rung, state.cpu_dollars, state.gpu_dollars);
    const auto figure = [&](std::optional<double> value, const char* otherwise) -> std::string {
      if (!value) return otherwise;
      return (rung.share < 1 ? "≈ " : "") +
             (*value < 100 ? fmt::format("{:.3g}", *value) : with_separators(std::llround(*value)));
    };
    for (const std::string& words :
         {rung.backend + ' ' + rung.kernel, figure(efficiency.gflops, ""), figure(efficiency.watts, "not measured"),
          figure(efficiency.joules, "not measured"), figure(efficiency.gflops_per_watt, "not measured"),
          figure(efficiency.gflops_per_dollar, "type a price")}) {
      ImGui::TableNextColumn();
      text(words);
    }
  }
  ImGui::EndTable();
  text(
      fmt::format("An evaluation counts as {} FLOP. ≈ is estimated from a part of the grid.", lab::kFlopsPerEvaluation),
      kQuiet);
}

void update_switches(lab::Switches& switches) {
  checkbox("Interop", switches.interop, "Kernels write straight into OpenGL's buffers.");
  ImGui::BeginDisabled(switches.interop);
  ImGui::SameLine(0, em(1));
  checkbox("Pinned memory", switches.pinned,
           "Host memory that cannot be paged out, so that the card can copy to it directly.");
  ImGui::SameLine(0, em(1));
  checkbox("Overlapping streams", switches.overlap, "Copy each slab of the map out while the next is summed.");
  ImGui::EndDisabled();
}

}  // namespace molvolt::ui
