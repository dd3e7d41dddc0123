#pragma once

#include <imgui.h>

#include <array>
#include <map>
#include <string>
#include <string_view>
#include <vector>

// The controls have names, so that a script can find them on screen. docs/window.md says how.
namespace molvolt::ui {

// ControlPlaces collects the name and the rectangle of each control that is drawn with the ImGui context in which it
// was made. While there is none, the functions below record nothing.
class ControlPlaces {
 public:
  using Rectangles = std::map<std::string, std::array<int, 4>>;  // left, top, right, bottom

  ControlPlaces();
  ControlPlaces(const ControlPlaces&) = delete;
  ControlPlaces& operator=(const ControlPlaces&) = delete;
  ~ControlPlaces();

  void enter_group(std::string_view label);
  void leave_group() { groups_.pop_back(); }
  // A name that is taken already gets " #2", " #3" and so on.
  void add(std::string_view label, ImVec2 top_left, ImVec2 bottom_right);
  Rectangles take();  // all that was added since the last call

 private:
  std::string name_of(std::string_view label) const;

  ImGuiIO& io_;
  std::vector<std::string> groups_;  // their full names, the innermost last
  Rectangles rectangles_;
};

// Records the part of the last item that is in sight. Its name is what ImGui shows of the label, or else the ID after
// "##". The widgets call this themselves; only a control that is drawn with ImGui directly needs it.
void name_control(std::string_view label);

// Records a place that is no item of ImGui's, such as a label on the picture.
void name_place(std::string_view label, ImVec2 top_left, ImVec2 bottom_right);

// Between these, a control is named "group/label". They push and pop an ImGui ID too.
void begin_group(const char* label);
void end_group();

}  // namespace molvolt::ui
