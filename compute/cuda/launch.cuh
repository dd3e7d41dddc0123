#pragma once

#include "compute/cuda/runtime.hpp"

namespace molvolt::cuda {

constexpr int kWarpSize = 32;
constexpr unsigned kWholeWarp = 0xffffffff;

struct LaunchShape {
  Index blocks;
  int threads;
  cudaStream_t stream;
  Index shared_bytes = 0;
};

inline LaunchShape one_thread_each(Index items, int threads, cudaStream_t stream) {
  return {ceil_div(items, threads), threads, stream};
}

template <class... Parameters, class... Arguments>
void launch(void (*kernel)(Parameters...), const LaunchShape& shape, const Arguments&... arguments) {
  if (shape.blocks > INT32_MAX) check(cudaErrorInvalidConfiguration, "a launch of over 2^31 blocks");
  constexpr Index kSharedWithoutAsking = 48 * 1024;
  if (shape.shared_bytes > kSharedWithoutAsking)
    MOLVOLT_CUDA(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize,
                                      static_cast<int>(shape.shared_bytes)));
  kernel<<<static_cast<unsigned>(shape.blocks), shape.threads, shape.shared_bytes, shape.stream>>>(arguments...);
  MOLVOLT_CUDA(cudaGetLastError());
}

__device__ __forceinline__ int lane() { return threadIdx.x % kWarpSize; }
__device__ __forceinline__ Index thread_index() { return Index{blockIdx.x} * blockDim.x + threadIdx.x; }

}  // namespace molvolt::cuda
