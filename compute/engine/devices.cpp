#include "compute/engine/devices.hpp"

#include <fmt/format.h>

#include <stdexcept>

#include "compute/engine/cuda_device.hpp"

namespace molvolt {
namespace {

GridBudget budget_of(const Device& device, Index bytes_per_point) {
  constexpr double kUsableShare = 0.8;
  constexpr double kMaxEdge = 1 << 20;
  const auto free = static_cast<double>(device.free_bytes());
  return {.max_points = kUsableShare * free / static_cast<double>(bytes_per_point),
          .max_edge = kMaxEdge,
          .reason = fmt::format("the {:.1f} GB of free {}memory", free / 1e9,
                                device.backend() == Backend::cpu ? "" : "GPU ")};
}

}  // namespace

Devices::Devices(std::optional<Backend> backend, int threads) : cpu_(threads) {
  if (backend == Backend::cpu) {
    why_no_gpu_ = "the CPU was asked for";
    return;
  }
  CudaSearch found = open_cuda_device();
  if (backend == Backend::cuda && !found.device)
    throw std::runtime_error("the cuda back end cannot run: " + found.why_not);
  gpu_ = std::move(found.device);
  why_no_gpu_ = std::move(found.why_not);
}

GridBudget Devices::grid_budget(Index host_bytes, Index device_bytes) {
  if (!gpu_) return budget_of(cpu_, host_bytes + device_bytes);
  const GridBudget host = budget_of(cpu_, host_bytes);
  const GridBudget gpu = budget_of(*gpu_, device_bytes);
  return host.max_points < gpu.max_points ? host : gpu;
}

}  // namespace molvolt
