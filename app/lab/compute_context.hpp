#pragma once

#include <memory>

#include "compute/bench/tuning_store.hpp"
#include "compute/device/devices.hpp"
#include "compute/user/user_kernel.hpp"
#include "render/gl_sum/gl_sum.hpp"

namespace molvolt {

// The devices with the whole ladder of kernels, and what has been learnt about them.
struct ComputeContext : Devices {
  ComputeContext(std::optional<Backend> backend, int threads, int gpu_number = 0)
      : Devices(backend, threads, gpu_number) {
    add_gl_kernels(*this, backend == Backend::gl);
    user::add_user_kernel(*this, kernel_file);
  }

  void blame_lack_of_gpu_on(std::string reason) { why_no_gpu_ = std::move(reason); }

  std::shared_ptr<user::KernelFile> kernel_file = std::make_shared<user::KernelFile>();
  TuningStore tuning = TuningStore::load(*this);
};

}  // namespace molvolt
