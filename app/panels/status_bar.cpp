#include "app/panels/panels.hpp"
#include "app/panels/widgets.hpp"

namespace molvolt::ui {

void status_bar(const StatusLine& line) {
  text(line.device);
  if (!line.timing.empty() && line.activity == nullptr && line.news.empty()) {
    ImGui::SameLine(0, em(1.5F));
    ImGui::PushStyleColor(ImGuiCol_Text, kQuiet);
    text(line.timing);
    ImGui::PopStyleColor();
  }
  if (!line.warning.empty()) {
    ImGui::SameLine(0, em(1.5F));
    ImGui::PushStyleColor(ImGuiCol_Text, kRival);
    text(line.warning);
    ImGui::PopStyleColor();
  }
  if (!line.news.empty()) {
    ImGui::SameLine(0, em(1.5F));
    text(line.news, kAccent);
  }
  if (line.activity != nullptr) {
    ImGui::SameLine(0, em(1.5F));
    text(line.activity);
    ImGui::SameLine();
    // A negative fraction makes the bar sweep.
    ImGui::ProgressBar(static_cast<float>(line.progress < 0 ? -ImGui::GetTime() : line.progress), {em(9), em(1)}, "");
  }
  text_on_right(line.rates, kQuiet);
}

}  // namespace molvolt::ui
