#include "render/interop/cuda_route.hpp"
// glad must come before CUDA's OpenGL header.
#include <cuda_gl_interop.h>
#include <fmt/format.h>

#include <algorithm>

#include "compute/cuda/runtime.hpp"

namespace molvolt {
namespace {

using Registration = cuda::Owner<cudaGraphicsResource_t, cudaGraphicsUnregisterResource>;

// An InteropSlot lets kernels write straight into the OpenGL buffers. Mapping has a stream of its own: behind the
// worker's kernels it would hold up drawing.
class InteropSlot final : public DisplaySlot {
 public:
  ~InteropSlot() override {
    if (mapped_) cuda::report_failed_release(unmap());
  }

  RenderMemory open(const RenderBytes& capacity) override {
    for (int part = 0; part < kRenderParts; ++part)
      if (capacity[part] != target_.capacity[part]) resize(part, capacity[part]);
    std::array mapped = resources();
    MOLVOLT_CUDA(cudaGraphicsMapResources(kRenderParts, mapped.data(), stream_.get()));
    mapped_ = true;
    for (int part = 0; part < kRenderParts; ++part) {
      std::size_t bytes = 0;
      MOLVOLT_CUDA(cudaGraphicsResourceGetMappedPointer(&target_.memory[part], &bytes, mapped[part]));
    }
    // Only this stream is ordered after OpenGL's last use of the buffers. The writer waits for it,
    // so that this thread need not.
    target_.wait_until_free = [stream = stream_.get()] { MOLVOLT_CUDA(cudaStreamSynchronize(stream)); };
    return target_;
  }

  void close(const RenderBytes& /*written*/) override { MOLVOLT_CUDA(unmap()); }

 private:
  std::array<cudaGraphicsResource_t, kRenderParts> resources() const {
    std::array<cudaGraphicsResource_t, kRenderParts> result{};
    std::ranges::transform(registrations_, result.begin(), &Registration::get);
    return result;
  }

  cudaError_t unmap() {
    mapped_ = false;
    return cudaGraphicsUnmapResources(kRenderParts, resources().data(), stream_.get());
  }

  void resize(int part, Index bytes) {
    target_.capacity[part] = 0;
    registrations_[part].reset();
    gl::set_storage(buffers_[part], bytes, nullptr, GL_DYNAMIC_COPY);
    cudaGraphicsResource_t resource = nullptr;
    MOLVOLT_CUDA(cudaGraphicsGLRegisterBuffer(&resource, buffers_[part].id(), cudaGraphicsRegisterFlagsWriteDiscard));
    registrations_[part].reset(resource);
    target_.capacity[part] = bytes;
  }

  cuda::Stream stream_ = cuda::make_stream();
  std::array<Registration, kRenderParts> registrations_;
  RenderMemory target_;
  bool mapped_ = false;
};

bool opengl_is_on_cuda_device() {
  unsigned count = 0;
  int device = 0;
  if (cudaGLGetDevices(&count, &device, 1, cudaGLDeviceListAll) != cudaSuccess) {
    static_cast<void>(cudaGetLastError());  // another vendor's OpenGL; the caller tells the user
    return false;
  }
  int current = 0;
  MOLVOLT_CUDA(cudaGetDevice(&current));
  return count > 0 && device == current;
}

Route through_host(const std::string& reason) {
  return {.interop = false, .description = "copying through the host: " + reason, .make_slot = [] {
            return make_host_slot(cuda::allocate_pinned);
          }};
}

}  // namespace

Route cuda_route(bool allow_interop) {
  if (!allow_interop) return through_host("interop is turned off");
  if (!opengl_is_on_cuda_device()) return through_host(fmt::format("OpenGL runs on {}", gl::renderer_name()));
  try {  // some drivers, as under WSL 2, refuse only when a buffer is shared
    RenderBytes least;
    least.fill(1);
    InteropSlot().open(least);
  } catch (const std::runtime_error& error) {
    return through_host(error.what());
  }
  return {.interop = true, .description = "CUDA–OpenGL interop", .make_slot = [] {
            return std::make_unique<InteropSlot>();
          }};
}

}  // namespace molvolt
