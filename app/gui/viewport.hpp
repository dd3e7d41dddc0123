#pragma once

#include <array>
#include <memory>
#include <optional>

#include "app/gui/figure.hpp"
#include "app/gui/scene_view.hpp"
#include "engine/live/scene_editor.hpp"

namespace molvolt {

// The Viewport is the middle of the window: a picture, or two side by side, with their camera.
class Viewport {
 public:
  Viewport(Device& device, bool allow_interop, const std::function<void()>& wake);

  std::span<RenderExchange> exchanges() { return exchanges_; }
  const Route& route() const { return views_[0]->route(); }
  bool is_drawing() const { return views_[0]->is_drawing() || (views_[1] && views_[1]->is_drawing()); }

  // Takes the worker's RenderData. Returns whether any is new.
  bool collect(const SceneEditor& editor);
  const RenderData& data() const { return views_[0]->data(); }  // has no structure before the first
  // Whether the data is of the editor's molecule and counterpart. It lags behind a change.
  bool shows(const SceneEditor& editor) const;

  SceneState state_as_shown(const SceneEditor& editor) const;  // with the atoms where dynamics has put them

  Camera camera;
  Highlight highlight;
  void set_camera(const Camera& of_scene);  // and keeps it when the scene's first data comes

  ViewState view_state(const SceneEditor& editor) const {
    return {editor.document(), editor.settings(), sides_, camera, highlight};
  }
  Area area_of(int side, const Area& whole) const;

  // Draws into the window's framebuffer, whose height is given. Returns whether a new map has reached the screen.
  bool draw(const SceneEditor& editor, const Area& area, int window_height, bool animating, bool urgent);
  Viewing viewing() const { return viewing_; }  // as last drawn

  Index rough_triangles() const { return views_[0]->rough_triangles(); }
  bool lacks_detail() const { return views_[0]->lacks_detail(); }
  std::optional<std::string> take_lack_of_memory() { return std::exchange(lack_, std::nullopt); }

 private:
  void frame_camera(const Look& look);

  Device& device_;
  bool allow_interop_;
  std::optional<std::string> lack_;
  std::array<RenderExchange, 2> exchanges_;
  std::array<std::unique_ptr<SceneView>, 2> views_;
  std::vector<RenderView> sides_;

  Molecule framed_;
  float framing_distance_ = 1;
  bool framed_map_ = false, keeps_camera_ = false;
  std::optional<Camera> default_camera_;
  Viewing viewing_;
};

}  // namespace molvolt
