#pragma once

#include <array>
#include <memory>
#include <optional>

#include "compute/device/devices.hpp"
#include "render/interop/display_slot.hpp"
#include "render/render_view.hpp"

namespace molvolt {

// The grids that can be computed, meshed and drawn with the current OpenGL context.
GridBudget drawing_budget(Devices& devices);

// DisplayBuffers hold two slots: OpenGL draws from one while a device fills the other.
class DisplayBuffers {
 public:
  explicit DisplayBuffers(Route route);
  DisplayBuffers(Device& device, bool allow_interop) : DisplayBuffers(choose_route(device, allow_interop)) {}
  DisplayBuffers(const DisplayBuffers&) = delete;  // its views point to it
  DisplayBuffers& operator=(const DisplayBuffers&) = delete;

  const Route& route() const { return route_; }

  // Opens the slot that is not on show, with room for at least `bytes`. If it is open already,
  // what was written to it is dropped.
  RenderMemory open(const RenderBytes& bytes);
  // Closes that slot, and puts it on show.
  const RenderView& show(const RenderData& data);

  const std::optional<RenderView>& shown() const { return shown_; }

 private:
  // A MapTexture holds values on a grid for the shaders.
  struct MapTexture {
    MapTexture();
    void update(const Grid& grid, GLuint values);

    gl::Texture texture;
    Vec3<Index> shape;
  };

  void fill_textures();

  Route route_;
  std::array<std::unique_ptr<DisplaySlot>, 2> slots_;  // the one on show, then the one to fill
  RenderBytes capacity_{};
  bool is_open_ = false, are_textures_filled_ = false;
  MapTexture map_, sliced_;
  std::optional<RenderView> shown_;
};

}  // namespace molvolt
