#include "render/interop/display_slot.hpp"

#ifdef MOLVOLT_WITH_CUDA
#include "render/interop/cuda_route.hpp"
#endif

namespace molvolt {
namespace {

// A HostSlot gives the device host memory to write to, and copies that to OpenGL when it is closed.
class HostSlot final : public DisplaySlot {
 public:
  explicit HostSlot(std::function<DeviceMemory(Index)> allocate) : allocate_(std::move(allocate)) {}

  RenderMemory open(const RenderBytes& capacity) override {
    for (int part = 0; part < kRenderParts; ++part) {
      if (capacity[part] == target_.capacity[part]) continue;
      target_.capacity[part] = 0;
      memory_[part].reset();
      memory_[part] = allocate_(capacity[part]);
      target_.memory[part] = memory_[part].get();
      target_.capacity[part] = capacity[part];
    }
    return target_;
  }

  void close(const RenderBytes& written) override {
    for (int part = 0; part < kRenderParts; ++part)
      gl::set_storage(buffers_[part], written[part], target_.memory[part], GL_STREAM_DRAW);
  }

 private:
  std::function<DeviceMemory(Index)> allocate_;
  std::array<DeviceMemory, kRenderParts> memory_;
  RenderMemory target_;
};

}  // namespace

std::unique_ptr<DisplaySlot> make_host_slot(std::function<DeviceMemory(Index)> allocate) {
  return std::make_unique<HostSlot>(std::move(allocate));
}

Route choose_route(Device& device, [[maybe_unused]] bool allow_interop) {
#ifdef MOLVOLT_WITH_CUDA
  if (device.backend() == Backend::cuda) return cuda_route(allow_interop);
#endif
  return {.interop = false, .description = "", .make_slot = [&device] {
            return make_host_slot([&device](Index bytes) { return device.allocate(bytes); });
          }};
}

}  // namespace molvolt
