#pragma once

#include <cuda_runtime_api.h>

#include <memory>

#include "compute/core/fft.hpp"

namespace molvolt::cuda {

// A StreamFft queues its transforms on a stream, which may be changed between calls, or be recording a graph.
class StreamFft : public Fft {
 public:
  cudaStream_t stream = nullptr;
};

// Uses cuFFT if that is installed, and otherwise the CPU's transform between two copies.
std::unique_ptr<StreamFft> make_fft(const Vec3<int>& shape, cudaStream_t stream);

}  // namespace molvolt::cuda
