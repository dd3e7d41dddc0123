#pragma once

#include <array>
#include <memory>
#include <optional>

#include "compute/engine/devices.hpp"
#include "render/frame_view.hpp"
#include "render/interop/frame_slot.hpp"

namespace molvolt {

// The grids that can be computed, meshed and drawn with the current OpenGL context.
GridBudget drawing_budget(Devices& devices);

// Two slots: OpenGL draws from one while a device fills the other.
class FrameBuffers {
 public:
  explicit FrameBuffers(Route route);
  FrameBuffers(Device& device, bool allow_interop) : FrameBuffers(choose_route(device, allow_interop)) {}

  const Route& route() const { return route_; }

  // Opens the slot that is not on show, with room for at least `bytes`. If it is open already,
  // what was written to it is dropped.
  FrameTarget open(const FrameBytes& bytes);
  // Closes it, and puts it on show.
  const FrameView& show(const Frame& frame);

  const std::optional<FrameView>& shown() const { return shown_; }

 private:
  void update_texture(const Grid& grid, GLuint values);

  Route route_;
  std::array<std::unique_ptr<FrameSlot>, 2> slots_;  // on show, and the other
  FrameBytes capacity_{};
  bool is_open_ = false;
  gl::Texture map_;
  Vec3<Index> map_shape_;
  std::optional<FrameView> shown_;
};

}  // namespace molvolt
