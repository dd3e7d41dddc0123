#pragma once

#include <memory>
#include <optional>
#include <string>
#include <utility>

#include "compute/bench/run.hpp"
#include "compute/bench/tuning_store.hpp"
#include "compute/device/devices.hpp"
#include "compute/user/user_kernel.hpp"

namespace molvolt {

// A program that has OpenGL lends the engine these. The engine itself never links to it.
struct Graphics {
  void (*add_kernels)(Devices&, bool required) = nullptr;  // the sum as shaders
  void (*time_update)(const lab::Run&) = nullptr;
};

// A compute context is the devices, with the whole ladder of kernels and what the tuner has learnt about them.
struct ComputeContext : Devices {
  ComputeContext(std::optional<Backend> backend, int threads, int gpu_number = 0, const Graphics& lent = {})
      : Devices(backend, threads, gpu_number), graphics(lent) {
    if (graphics.add_kernels != nullptr) {
      graphics.add_kernels(*this, backend == Backend::gl);
    } else if (backend == Backend::gl) {
      throw std::runtime_error("the gl back end cannot run: this molvolt has no OpenGL");
    }
    user::add_user_kernel(*this, kernel_file);
  }

  void blame_lack_of_gpu_on(std::string reason) { why_no_gpu_ = std::move(reason); }

  Graphics graphics;
  std::shared_ptr<user::KernelFile> kernel_file = std::make_shared<user::KernelFile>();
  TuningStore tuning = TuningStore::load(*this);
};

}  // namespace molvolt
