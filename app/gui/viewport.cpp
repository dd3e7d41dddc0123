#include "app/gui/viewport.hpp"

#include <cmath>

#include "app/panels/widgets.hpp"
#include "compute/core/errors.hpp"

namespace molvolt {

Viewport::Viewport(Device& device, bool allow_interop, const std::function<void()>& wake)
    : device_(device), allow_interop_(allow_interop), exchanges_{RenderExchange(wake), RenderExchange(wake)} {
  views_[0] = std::make_unique<SceneView>(device_, allow_interop_, exchanges_[0]);
}

bool Viewport::collect(const SceneEditor& editor) {
  bool changed = false;
  try {
    if (editor.selected().other && !views_[1])
      views_[1] = std::make_unique<SceneView>(device_, allow_interop_, exchanges_[1]);
    for (const std::unique_ptr<SceneView>& view : views_) changed = (view && view->collect()) || changed;
  } catch (const OutOfMemory& error) {
    lack_ = error.what();
  }
  if (!changed || !data().structure) return false;

  sides_ = {views_[0]->shown().value()};
  if (data().has_second && views_[1]->shown()) sides_.push_back(views_[1]->shown().value());
  frame_camera(editor.settings().picture.look);
  return true;
}

bool Viewport::shows(const SceneEditor& editor) const {
  return data().structure && data().measures->molecule == editor.document().molecule() &&
         data().measures->other == editor.selected().other;
}

SceneState Viewport::state_as_shown(const SceneEditor& editor) const {
  SceneState state = editor.state();
  if (shows(editor) && data().time) state.pose = {state.pose.frame, data().measures->atoms, data().measures->cell};
  return state;
}

void Viewport::set_camera(const Camera& of_scene) {
  camera = of_scene;
  keeps_camera_ = true;
  default_camera_.reset();
}

// Preparing a molecule in another way should not take the view away from it. A camera that the user has not moved
// follows what is shown.
void Viewport::frame_camera(const Look& look) {
  const Molecule& molecule = data().measures->molecule;
  const bool untouched = camera == default_camera_;
  if (molecule == framed_) {
    if (std::exchange(framed_map_, look.shows_map()) != look.shows_map() && untouched)
      default_camera_ = camera = default_camera(data(), look);
    return;
  }
  const float distance = Camera::framing(data().grid).distance;
  if (!std::exchange(keeps_camera_, false) &&
      (!framed_ || molecule->source != framed_->source || std::abs(distance / framing_distance_ - 1) > 0.1))
    default_camera_ = camera = default_camera(data(), look);
  framed_map_ = look.shows_map();
  framing_distance_ = distance;
  framed_ = molecule;
}

Area Viewport::area_of(int side, const Area& whole) const {
  const auto edge = [&](int n) {
    return whole.top_left.x + std::floor(whole.size().x * static_cast<float>(n) / static_cast<float>(sides_.size()));
  };
  return {{edge(side), whole.top_left.y}, {edge(side + 1), whole.bottom_right.y}};
}

bool Viewport::draw(const SceneEditor& editor, const Area& area, int window_height, bool animating, bool urgent) {
  const glm::vec2 scale(ImGui::GetIO().DisplayFramebufferScale.x, ImGui::GetIO().DisplayFramebufferScale.y);
  const ViewState now = view_state(editor);
  viewing_ = {camera, glm::max(glm::ivec2(area.size() * scale), 16), ImGui::GetStyle().FontScaleDpi * scale.y};
  bool new_map = false;
  for (int side = 0; side < std::ssize(sides_); ++side) {
    Shot shot = now.shot_of(side, area_of(side, area).size() * scale);
    shot.line_pixels = viewing_.type_scale;
    try {
      new_map = (views_[side]->draw(shot, animating, urgent) && side == 0) || new_map;
    } catch (const OutOfMemory& error) {
      lack_ = error.what();
    }
  }
  if (views_[1] && sides_.size() < 2) views_[1]->abandon();

  glBindFramebuffer(GL_FRAMEBUFFER, 0);
  glClearColor(kBackgroundColour.r, kBackgroundColour.g, kBackgroundColour.b, 1);
  glClear(GL_COLOR_BUFFER_BIT);
  for (int side = 0; side < std::ssize(sides_) && area.size().x > ui::em(6); ++side) {
    const Canvas& picture = views_[side]->picture();
    const Area part = area_of(side, area);
    if (picture.size().x == 0) continue;
    picture.copy_to(0, {part.top_left.x * scale.x, window_height - picture.size().y});
    annotate(now, side, part, {.background = Background::dark});
  }
  return new_map;
}

}  // namespace molvolt
