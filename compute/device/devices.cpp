#include "compute/device/devices.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <stdexcept>

#include "compute/device/cuda_device.hpp"
#include "compute/platform/optional_libraries.hpp"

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

Devices::Devices(std::optional<Backend> backend, int threads, int gpu_number) : cpu_(threads) {
  CudaSearch found =
      backend.value_or(Backend::cuda) == Backend::cuda
          ? open_cuda_device(gpu_number)
          : CudaSearch{.why_not = backend == Backend::cpu ? "the CPU was asked for" : "OpenGL was asked for"};
  if (backend == Backend::cuda && !found.device)
    throw std::runtime_error("the cuda back end cannot run: " + found.why_not);
  gpu_ = std::move(found.device);
  why_no_gpu_ = std::move(found.why_not);
  for (const KernelVariant& kernel : cpu_.kernels()) ladder_.push_back(&kernel);
  if (!gpu_) return;
  gpu_->host_threads = cpu_.pool().threads();
  for (const KernelVariant& kernel : gpu_->kernels()) ladder_.push_back(&kernel);
}

std::string Devices::fft_warning() const { return gpu_ && !kCufft.is_there() ? kCufft.absence_note() : ""; }

void Devices::add_kernel(KernelVariant kernel) {
  const auto place = std::ranges::upper_bound(ladder_, kernel.backend, {}, &KernelVariant::backend);
  ladder_.insert(place, &added_.emplace_back(std::move(kernel)));
}

const KernelVariant& Devices::fastest(Backend backend) const {
  return **std::ranges::find_if(
      ladder_, [&](const KernelVariant* kernel) { return kernel->backend == backend && kernel->is_fastest; });
}

const KernelVariant& Devices::rival_of(const KernelVariant& kernel) const {
  return &kernel == &cpu_.fastest_kernel() ? cpu_.kernels().back() : cpu_.fastest_kernel();
}

std::string Devices::name_of_device(const KernelVariant& kernel) const {
  return kernel.device_name ? kernel.device_name() : kernel.backend == Backend::cuda ? gpu_->name() : cpu_name_;
}

GridBudget Devices::grid_budget(Index host_bytes, Index device_bytes) {
  if (!gpu_) return budget_of(cpu_, host_bytes + device_bytes);
  const GridBudget host = budget_of(cpu_, host_bytes);
  const GridBudget gpu = budget_of(*gpu_, device_bytes);
  return host.max_points < gpu.max_points ? host : gpu;
}

}  // namespace molvolt
