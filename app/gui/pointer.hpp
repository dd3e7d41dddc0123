#pragma once

#include "app/gui/viewport.hpp"
#include "render/picking.hpp"

namespace molvolt {

// The Pointer handles the mouse over the picture: it turns, pans and zooms, drags the slice and labels, reads the
// potential, picks, pulls, pins, and moves one side of a complex.
class Pointer {
 public:
  struct Result {
    bool dragging = false;
    bool clicked = false, double_clicked = false;
    std::optional<Pick> pick;  // what is under the mouse; its atom is the first molecule's, or -1
  };

  Result handle(Viewport& viewport, SceneEditor& editor, bool may_move_part);

 private:
  bool drag_slice(const ViewState& view_state, SceneEditor& editor, const Area& area);
  bool pull(const ViewState& view_state, SceneEditor& editor, const Area& area);
  bool move_part(const ViewState& view_state, SceneEditor& editor, const Area& area);
  bool drag_label(const Viewport& viewport, SceneEditor& editor);
  std::optional<Pick> hover(const ViewState& view_state, const PictureLayout& layout);

  std::array<Picker, kExchanges> pickers_;  // one for each side
  std::optional<DrawnLabel> held_label_;
  // While the slice is held, this is how far its handle moves on screen when its offset grows by 1.
  std::optional<glm::vec2> grip_;
  std::optional<Vec3f> grabbed_at_;  // where the atom that is held was when it was grabbed
  // While the part is dragged: all atoms as they now are, and the point that the mouse holds.
  struct Carried {
    std::vector<PointCharge> atoms;
    Vec3d held;
  };
  std::optional<Carried> carried_;
  bool pressed_here_ = false;
};

}  // namespace molvolt
