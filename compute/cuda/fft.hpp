#pragma once

#include <cuda_runtime_api.h>

#include <memory>

#include "compute/core/fft.hpp"

namespace molvolt::cuda {

// Queues its work on the stream, which may be changed between calls, or be recording a graph.
class StreamFft : public Fft {
 public:
  cudaStream_t stream = nullptr;
};

// cuFFT's, if that is there. Otherwise the CPU's, between copies.
std::unique_ptr<StreamFft> make_fft(const Vec3<int>& shape, cudaStream_t stream);

}  // namespace molvolt::cuda
