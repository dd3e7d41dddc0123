#include "app/panels/control_places.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

namespace molvolt::ui {
namespace {

ControlPlaces* current_places() { return static_cast<ControlPlaces*>(ImGui::GetIO().UserData); }

int nearest_pixel(float place) { return static_cast<int>(std::lround(place)); }

}  // namespace

ControlPlaces::ControlPlaces() : io_(ImGui::GetIO()) { io_.UserData = this; }

ControlPlaces::~ControlPlaces() { io_.UserData = nullptr; }

std::string ControlPlaces::name_of(std::string_view label) const {
  label = label.starts_with("##") ? label.substr(2) : label.substr(0, label.find("##"));
  return groups_.empty() ? std::string(label) : fmt::format("{}/{}", groups_.back(), label);
}

void ControlPlaces::enter_group(std::string_view label) { groups_.push_back(name_of(label)); }

void ControlPlaces::add(std::string_view label, ImVec2 top_left, ImVec2 bottom_right) {
  const std::string plain = name_of(label);
  std::string name = plain;
  for (int n = 2; rectangles_.contains(name); ++n) name = fmt::format("{} #{}", plain, n);
  rectangles_[name] = {nearest_pixel(top_left.x), nearest_pixel(top_left.y), nearest_pixel(bottom_right.x),
                       nearest_pixel(bottom_right.y)};
}

ControlPlaces::Rectangles ControlPlaces::take() { return std::exchange(rectangles_, {}); }

void name_control(std::string_view label) {
  ControlPlaces* places = current_places();
  if (places == nullptr || !ImGui::IsItemVisible()) return;
  const ImDrawList& list = *ImGui::GetWindowDrawList();
  const auto in_sight = [low = list.GetClipRectMin(), high = list.GetClipRectMax()](ImVec2 point) {
    return ImVec2{std::max(low.x, std::min(point.x, high.x)), std::max(low.y, std::min(point.y, high.y))};
  };
  places->add(label, in_sight(ImGui::GetItemRectMin()), in_sight(ImGui::GetItemRectMax()));
}

void name_place(std::string_view label, ImVec2 top_left, ImVec2 bottom_right) {
  if (ControlPlaces* places = current_places()) places->add(label, top_left, bottom_right);
}

void begin_group(const char* label) {
  ImGui::PushID(label);
  if (ControlPlaces* places = current_places()) places->enter_group(label);
}

void end_group() {
  if (ControlPlaces* places = current_places()) places->leave_group();
  ImGui::PopID();
}

}  // namespace molvolt::ui
