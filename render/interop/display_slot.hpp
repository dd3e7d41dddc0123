#pragma once

#include <array>
#include <functional>
#include <memory>
#include <string>

#include "compute/device/device.hpp"
#include "engine/pipeline/render_data_maker.hpp"
#include "render/gl.hpp"

namespace molvolt {

// A DisplaySlot holds the OpenGL buffers of one RenderData, and gives a device a way to fill them. While a slot is
// open, OpenGL must not use its buffers.
class DisplaySlot {
 public:
  virtual ~DisplaySlot() = default;
  virtual RenderMemory open(const RenderBytes& capacity) = 0;
  virtual void close(const RenderBytes& written) = 0;

  GLuint buffer(RenderPart part) const { return buffers_[part].id(); }

 protected:
  std::array<gl::Buffer, kRenderParts> buffers_;
};

// The device writes to host memory, which is then copied to OpenGL.
std::unique_ptr<DisplaySlot> make_host_slot(std::function<DeviceMemory(Index)> allocate);

// A Route is the way by which a device's results reach OpenGL: directly (interop), or through host memory.
struct Route {
  bool interop;
  std::string description;  // for the user; says why, where a GPU goes through the host
  std::function<std::unique_ptr<DisplaySlot>()> make_slot;
};

// For the current OpenGL context.
Route choose_route(Device& device, bool allow_interop);

}  // namespace molvolt
