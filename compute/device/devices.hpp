#pragma once

#include <list>
#include <memory>
#include <optional>
#include <string>

#include "compute/core/grid.hpp"
#include "compute/device/cpu_device.hpp"
#include "compute/device/device.hpp"

namespace molvolt {

// Devices holds the CPU, the CUDA device if it is wanted and there, and all the kernels that can run on them.
class Devices {
 public:
  // With no back end named, takes CUDA if it is there. Throws if CUDA is named and is missing.
  Devices(std::optional<Backend> backend, int threads, int gpu_number = 0);

  Device& chosen() { return gpu_ ? *gpu_ : cpu_; }
  CpuDevice& cpu() { return cpu_; }
  bool has_gpu() const { return gpu_ != nullptr; }
  const std::string& why_no_gpu() const { return why_no_gpu_; }

  // Empty unless the GPU must leave its transforms to the CPU. To find out, it loads cuFFT.
  std::string fft_warning() const;

  // The device whose memory a kernel works in.
  Device& home_of(const KernelVariant& kernel) { return kernel.queue ? *gpu_ : cpu_; }

  // OpenGL's kernels and the user's join the devices' own, by their back end.
  void add_kernel(KernelVariant kernel);
  const Ladder& ladder() const { return ladder_; }
  const KernelVariant& fastest(Backend backend) const;
  // What a kernel is timed against: the CPU's best, or the float64 reference if it is the CPU's best itself.
  const KernelVariant& rival_of(const KernelVariant& kernel) const;
  std::string name_of_device(const KernelVariant& kernel) const;

  // The largest grid for a job that keeps this many bytes for each point on the host, and on the chosen device.
  GridBudget grid_budget(Index host_bytes, Index device_bytes);

 protected:
  std::string why_no_gpu_;

 private:
  CpuDevice cpu_;
  std::string cpu_name_ = cpu_.name();
  std::unique_ptr<Device> gpu_;
  std::list<KernelVariant> added_;
  Ladder ladder_;
};

}  // namespace molvolt
