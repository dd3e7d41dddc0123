#pragma once

#include <array>
#include <deque>
#include <memory>
#include <optional>

#include "app/gui/data_feed.hpp"
#include "app/gui/figure.hpp"
#include "app/gui/scene_view.hpp"
#include "engine/live/scene_editor.hpp"

namespace molvolt {

// The Viewport is the middle of the window: a picture, or several side by side, with their camera.
class Viewport {
 public:
  Viewport(Device& device, bool allow_interop, const std::function<void()>& wake);

  std::span<RenderExchange> exchanges() { return exchanges_; }
  const Route& route() const { return feeds_[0]->route(); }
  bool is_drawing() const { return std::ranges::any_of(views_, &SceneView::is_drawing); }

  // Takes the worker's RenderData. Returns whether any is new.
  bool collect(const SceneEditor& editor);
  const RenderData& data() const { return feeds_[0]->data(); }  // has no structure before the first
  // Whether the data is of the editor's molecule and counterpart. It lags behind a change.
  bool shows(const SceneEditor& editor) const;
  bool shows_all(const SceneEditor& editor) const;  // and of its surfaces, its field and its further entries too

  SceneState state_as_shown(const SceneEditor& editor) const;  // with the atoms where dynamics has put them

  Camera camera;
  Highlight highlight;
  void set_camera(const Camera& of_scene);  // and keeps it when the scene's first data comes
  void reset_camera(const PictureSettings& picture);
  void orient_camera(const PictureSettings& picture, Orientation orientation);

  ViewState view_state(const SceneEditor& editor) const {
    return {editor.document(), editor.settings(), sides_, camera, highlight};
  }

  // Divides the area into panels and lettering. Call it in each drawing of the window, once the editor has its changes.
  void divide(const SceneEditor& editor, const Area& area);
  const PictureLayout& layout() const { return layout_; }
  std::optional<Area> first_area() const;  // of the panel with the first side, if that is on show and not tiny
  std::optional<ImVec2> pixel_of(const SceneEditor& editor, int atom) const;  // of the first molecule, in that panel
  const std::vector<DrawnLabel>& labels() const { return labels_; }           // as last drawn

  // Draws into the window's framebuffer, whose height is given. Returns whether a new map has reached the screen.
  bool draw(const SceneEditor& editor, int window_height, bool animating, bool urgent);
  Viewing viewing() const { return viewing_; }  // as last drawn

  Index rough_triangles() const { return is_software_ ? 250'000 : 800'000; }  // the most to draw while moving
  bool lacks_detail() const { return std::ranges::any_of(views_, &SceneView::lacks_detail); }
  std::optional<std::string> take_lack_of_memory() { return std::exchange(lack_, std::nullopt); }

 private:
  void gather_sides(const SceneEditor& editor);
  void frame_camera(const PictureSettings& picture);
  void abandon_pictures();

  Device& device_;
  bool allow_interop_;
  bool is_software_ = gl::renders_in_software();
  std::optional<std::string> lack_;
  std::array<RenderExchange, kExchanges> exchanges_;
  std::array<std::unique_ptr<DataFeed>, kExchanges> feeds_;  // each is made when it is first needed
  std::vector<RenderView> sides_;
  bool has_new_map_ = false;

  PictureLayout layout_;
  std::deque<SceneView> views_;  // one for each panel
  Annotator annotator_;
  std::vector<DrawnLabel> labels_;

  Molecule framed_;
  float framing_distance_ = 1;
  std::tuple<bool, bool, std::size_t> framed_parts_;
  bool keeps_camera_ = false;
  std::optional<Camera> default_camera_;
  Viewing viewing_;
};

}  // namespace molvolt
