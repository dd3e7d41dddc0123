#pragma once

#include <functional>
#include <optional>

#include "compute/cuda/runtime.hpp"

// Kernels that only measure the card. Each figure is the best of several runs.
namespace molvolt::cuda {

double measure_bandwidth(bool of_cache, int multiprocessors, cudaStream_t stream);  // bytes a second
double measure_flops(int multiprocessors, cudaStream_t stream);

void withhold(int multiprocessors, const cudaDeviceProp& card, const std::function<void()>& work);

// The energy that the card has used, from NVML, which comes with the driver.
std::optional<double> joules_so_far();

}  // namespace molvolt::cuda
