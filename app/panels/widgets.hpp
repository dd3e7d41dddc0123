#pragma once

#include <imgui.h>

#include <span>
#include <string>
#include <vector>

#include "app/panels/control_places.hpp"

// The few controls that the panels are made of. Each has a tooltip, and a name by which a script finds it.
namespace molvolt::ui {

constexpr ImVec4 kAccent{0.36F, 0.82F, 0.55F, 1};  // also the chosen device's bars
constexpr ImVec4 kRival{0.98F, 0.68F, 0.30F, 1};
constexpr ImVec4 kThird{0.45F, 0.68F, 1.0F, 1};
constexpr ImVec4 kWarning{1.00F, 0.50F, 0.45F, 1};
constexpr ImVec4 kQuiet{0.62F, 0.66F, 0.73F, 1};

// Lengths are in multiples of the font's size, so that all scales with the display.
inline float em(float count) { return count * ImGui::GetFontSize(); }

// These take text as it is, never as a printf format.
void text(const std::string& words);
void text(const std::string& words, const ImVec4& colour);  // wraps
void text_on_right(const std::string& words, const ImVec4& colour);
void tooltip(const std::string& words);  // of the last item, even a disabled one

bool section(const char* title, bool starts_open = true);  // returns whether it is open
// Starts a row with a label, and returns an ID for the control that fills the rest of it. That starts at the indent,
// unless it is 0.
std::string row(const char* label, float indent = 0);
bool button(const char* label, float width, const std::string& help);
bool small_button(const char* label, const std::string& help);
bool arrow_button(const char* name, ImGuiDir way, const std::string& help);
void checkbox(const char* label, bool& value, const char* help);

// A list that drops down. If it is open, the caller draws its entries and then calls end_combo.
bool begin_combo(const char* id, const char* shown, const std::string& help, ImGuiComboFlags flags = 0);
bool combo_entry(const char* label, bool chosen, ImGuiSelectableFlags flags = 0);
void end_combo();

// A Range gives a slider's ends, and the printf format of its value.
struct Range {
  double least, most;
  const char* format;
  bool logarithmic = false;  // of a magnitude; a typed sign is ignored
};

// The slider shows value × scale.
void slider(const char* label, double& value, const Range& range, const char* help, double scale = 1);
void slider(const char* label, float& value, const Range& range, const char* help, double scale = 1);

bool slider(const char* label, int& value, const Range& range, const char* help);  // whether it changed

// A Segment is one of several buttons side by side, of which one is chosen.
struct Segment {
  std::string label, help;
  bool enabled = true;
};
// Draws them, and returns the one that is chosen now. Dragging across them chooses too.
int segments(const char* id, std::span<const Segment> choices, int chosen);

// Segments for a table whose rows have a value, a name and an explanation.
template <class Table, class Value>
void choose_among(const char* id, const Table& table, Value& value) {
  std::vector<Segment> choices;
  choices.reserve(table.size());
  for (const auto& entry : table) choices.push_back({entry.name, entry.explanation});
  value = table[segments(id, choices, static_cast<int>(value))].value;
}

template <class Table, class Value>
void choose(const char* label, const Table& table, Value& value) {
  choose_among(row(label).c_str(), table, value);
}

std::string duration(double seconds);          // as "1.25 ms"
std::string with_prefix(double value);         // as "4.96 T"
std::string with_separators(long long value);  // as "2,489"

}  // namespace molvolt::ui
