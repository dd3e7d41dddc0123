#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "app/panels/panels.hpp"
#include "app/panels/widgets.hpp"

namespace molvolt::ui {

void map_panel(Settings& settings, const Document& document) {
  if (!document.map() || !section("Map")) return;
  const bool can_compute = has_field(*document.molecule());
  const std::array<Segment, 2> sources{
      {{"from the file", "Show the map that was opened."},
       {"computed", can_compute ? "Show molvolt's own sum of the structure's charges." : "There are no charges to sum.",
        can_compute}}};
  settings.field.shows_file_map = segments(row("Show").c_str(), sources, settings.field.shows_file_map ? 0 : 1) == 0;
}

void trajectory_panel(SceneState& state, const Structure& structure) {
  if (structure.frame_count < 2 || state.settings.field.shows_file_map ||
      !section(structure.is_trajectory ? "Trajectory" : "Models"))
    return;
  Playback& playback = state.controls.playback;
  begin_group("Trajectory");
  if (button(playback.playing ? "Pause###play" : "Play###play", em(4),
             "Show the frames one after another. The field follows."))
    playback.playing = !playback.playing;
  ImGui::SameLine();
  Index number = state.pose.frame + 1;
  for (const ImGuiDir way : {ImGuiDir_Left, ImGuiDir_Right}) {
    ImGui::PushItemFlag(ImGuiItemFlags_ButtonRepeat, true);
    const bool back = way == ImGuiDir_Left;
    if (arrow_button(back ? "Previous" : "Next", way, back ? "The frame before." : "The next frame."))
      number += back ? -1 : 1;
    ImGui::PopItemFlag();
    ImGui::SameLine(0, em(0.15F));
  }
  const Index first = 1;
  ImGui::SetNextItemWidth(-FLT_MIN);
  ImGui::SliderScalar("##frame", ImGuiDataType_S64, &number, &first, &structure.frame_count,
                      fmt::format("%lld of {}", structure.frame_count).c_str());
  name_control("Frame");
  tooltip("The frame on show. Ctrl+click to type its number.");
  const Index frame = std::clamp(number, first, structure.frame_count) - 1;
  if (frame != state.pose.frame || ImGui::IsItemActive()) playback.playing = false;
  state.pose.frame = frame;
  slider("Speed", playback.frames_per_second, {1, 240, "%.0f frames/s", true},
         "The most frames a second. None is skipped.");
  end_group();
}

}  // namespace molvolt::ui
