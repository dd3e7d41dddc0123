#include "app/panels/widgets.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

namespace molvolt::ui {

void text(const std::string& words) { ImGui::TextUnformatted(words.c_str()); }

void text(const std::string& words, const ImVec4& colour) {
  ImGui::PushStyleColor(ImGuiCol_Text, colour);
  ImGui::PushTextWrapPos(0);
  text(words);
  ImGui::PopTextWrapPos();
  ImGui::PopStyleColor();
}

void text_on_right(const std::string& words, const ImVec4& colour) {
  ImGui::SameLine();
  ImGui::SetCursorPosX(ImGui::GetCursorPosX() +
                       std::max(0.0F, ImGui::GetContentRegionAvail().x - ImGui::CalcTextSize(words.c_str()).x));
  ImGui::PushStyleColor(ImGuiCol_Text, colour);
  text(words);
  ImGui::PopStyleColor();
}

void tooltip(const std::string& words) {
  if (words.empty() || ImGui::IsItemActive() || !ImGui::BeginItemTooltip()) return;
  ImGui::PushTextWrapPos(em(22));
  text(words);
  ImGui::PopTextWrapPos();
  ImGui::EndTooltip();
}

bool section(const char* title, bool starts_open) {
  const bool open = ImGui::CollapsingHeader(title, starts_open ? ImGuiTreeNodeFlags_DefaultOpen : 0);
  name_control(title);
  return open;
}

std::string row(const char* label, float indent) {
  ImGui::AlignTextToFramePadding();
  ImGui::TextUnformatted(label);
  ImGui::SameLine(indent > 0 ? indent : em(6.6F));
  ImGui::SetNextItemWidth(-FLT_MIN);
  return fmt::format("##{}", label);
}

bool button(const char* label, float width, const std::string& help) {
  const bool pressed = ImGui::Button(label, {width, 0});
  name_control(label);
  tooltip(help);
  return pressed;
}

bool small_button(const char* label, const std::string& help) {
  const bool pressed = ImGui::SmallButton(label);
  name_control(label);
  tooltip(help);
  return pressed;
}

bool arrow_button(const char* name, ImGuiDir way, const std::string& help) {
  const bool pressed = ImGui::ArrowButton(name, way);
  name_control(name);
  tooltip(help);
  return pressed;
}

void checkbox(const char* label, bool& value, const char* help) {
  ImGui::Checkbox(label, &value);
  name_control(label);
  tooltip(help);
}

bool begin_combo(const char* id, const char* shown, const std::string& help, ImGuiComboFlags flags) {
  if (ImGui::BeginCombo(id, shown, flags)) {
    begin_group(id);
    return true;
  }
  name_control(id);
  tooltip(help);
  return false;
}

bool combo_entry(const char* label, bool chosen, ImGuiSelectableFlags flags) {
  const bool clicked = ImGui::Selectable(label, chosen, flags);
  name_control(label);
  return clicked;
}

void end_combo() {
  end_group();
  ImGui::EndCombo();
}

void slider(const char* label, double& value, const Range& range, const char* help, double scale) {
  double shown = value * scale;
  const ImGuiSliderFlags flags = range.logarithmic ? ImGuiSliderFlags_Logarithmic : 0;
  if (ImGui::SliderScalar(row(label).c_str(), ImGuiDataType_Double, &shown, &range.least, &range.most, range.format,
                          flags) &&
      std::isfinite(shown))
    value = std::clamp(range.logarithmic ? std::abs(shown) : shown, range.least, range.most) / scale;
  name_control(label);
  tooltip(fmt::format("{} Ctrl+click to type a value.", help));
}

void slider(const char* label, float& value, const Range& range, const char* help, double scale) {
  double wide = value;
  slider(label, wide, range, help, scale);
  value = static_cast<float>(wide);
}

bool slider(const char* label, int& value, const Range& range, const char* help) {
  double wide = value;
  slider(label, wide, range, help);
  const int before = std::exchange(value, static_cast<int>(std::lround(wide)));
  return value != before;
}

int segments(const char* id, std::span<const Segment> choices, int chosen) {
  const float gap = em(0.12F);
  const auto count = static_cast<float>(choices.size());
  float spare = ImGui::GetContentRegionAvail().x - gap * (count - 1);
  for (const Segment& choice : choices) spare -= ImGui::CalcTextSize(choice.label.c_str()).x;

  begin_group(id);
  ImGui::PushStyleVarX(ImGuiStyleVar_FramePadding, 0);
  const ImGuiID dragging_key = ImGui::GetID("dragging");
  const bool dragging = ImGui::GetStateStorage()->GetBool(dragging_key);
  bool held = false;
  int result = chosen;
  for (int n = 0; n < std::ssize(choices); ++n) {
    const Segment& choice = choices[n];
    if (n > 0) ImGui::SameLine(0, gap);
    for (const ImGuiCol part : {ImGuiCol_Button, ImGuiCol_ButtonHovered, ImGuiCol_ButtonActive}) {
      const ImGuiCol plain = part == ImGuiCol_ButtonHovered ? part : ImGuiCol_Button;
      ImGui::PushStyleColor(part, ImGui::GetStyleColorVec4(n == chosen ? ImGuiCol_ButtonActive : plain));
    }
    ImGui::BeginDisabled(!choice.enabled);
    const bool pressed =
        ImGui::Button(choice.label.c_str(), {ImGui::CalcTextSize(choice.label.c_str()).x + spare / count, 0});
    name_control(choice.label);
    ImGui::EndDisabled();
    ImGui::PopStyleColor(3);
    held = held || ImGui::IsItemActive();
    const float mouse = ImGui::GetMousePos().x;
    const bool under_mouse = dragging && mouse >= ImGui::GetItemRectMin().x && mouse <= ImGui::GetItemRectMax().x;
    if (choice.enabled && (pressed || under_mouse)) result = n;
    tooltip(choice.help);
  }
  // A press alone is no drag: a choice may move the buttons, and so bring another one under a mouse that is still down.
  ImGui::GetStateStorage()->SetBool(dragging_key, held && ImGui::IsMouseDragging(ImGuiMouseButton_Left));
  ImGui::PopStyleVar();
  end_group();
  return result;
}

namespace {

std::string three_digits(double value) {
  return fmt::format("{:.{}f}", value, value < 9.995 ? 2 : value < 99.95 ? 1 : 0);
}

}  // namespace

std::string duration(double seconds) {
  if (seconds < 1e-3) return three_digits(seconds * 1e6) + " µs";
  return seconds < 1 ? three_digits(seconds * 1e3) + " ms" : three_digits(seconds) + " s";
}

std::string with_prefix(double value) {
  constexpr std::array kPrefixes{"", " k", " M", " G", " T", " P"};
  std::size_t n = 0;
  for (; value >= 999.5 && n + 1 < kPrefixes.size(); ++n) value /= 1000;
  return three_digits(value) + kPrefixes[n];
}

std::string with_separators(long long value) { return fmt::format("{}", fmt::group_digits(value)); }

}  // namespace molvolt::ui
