#pragma once

#include "app/gui/viewport.hpp"
#include "render/picking.hpp"

namespace molvolt {

// What the mouse does over the picture: it turns, pans and zooms, drags the slice, reads the potential, picks,
// pulls and pins.
class Pointer {
 public:
  struct Result {
    bool dragging = false;
    bool clicked = false;
    std::optional<Pick> pick;  // of the click; its atom is the molecule's, or -1
  };

  Result handle(Viewport& viewport, SceneEditor& editor, const Area& area);

 private:
  bool drag_slice(const ViewState& view_state, SceneEditor& editor, const Area& area);
  bool pull(const ViewState& view_state, SceneEditor& editor, const Area& area);
  std::optional<Pick> hover(const ViewState& view_state, int side, const Area& area);

  std::array<Picker, 2> pickers_;
  std::optional<glm::vec2> grip_;    // while the slice is held: the handle's way on screen for an offset of 1
  std::optional<Vec3f> grabbed_at_;  // while an atom is held
  bool pressed_here_ = false;
};

}  // namespace molvolt
