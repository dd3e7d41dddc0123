#pragma once

#include <memory>
#include <optional>
#include <string>

#include "compute/engine/cpu_device.hpp"
#include "compute/engine/device.hpp"
#include "compute/model/grid.hpp"

namespace molvolt {

// The CPU, and the GPU if it is wanted and there.
class Devices {
 public:
  // With no back end named, takes the GPU if there is one. A named one that is missing is an error.
  Devices(std::optional<Backend> backend, int threads);

  Device& chosen() { return gpu_ ? *gpu_ : cpu_; }
  CpuDevice& cpu() { return cpu_; }
  bool has_gpu() const { return gpu_ != nullptr; }
  const std::string& why_no_gpu() const { return why_no_gpu_; }

  // For a job that keeps this many bytes for each point on the host, and on the chosen device.
  GridBudget grid_budget(Index host_bytes, Index device_bytes);

 private:
  CpuDevice cpu_;
  std::unique_ptr<Device> gpu_;
  std::string why_no_gpu_;
};

}  // namespace molvolt
