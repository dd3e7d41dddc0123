#include <algorithm>

#include "compute/cuda/launch.cuh"
#include "compute/cuda/sum.hpp"
#include "compute/physics/scalar.hpp"

namespace molvolt::cuda {
namespace {

constexpr int kChains = 8;  // independent of each other, to hide the unit's latency
constexpr int kRootsPerChain = 16384;

__global__ void only_roots(float* results) {
  float chain[kChains];
#pragma unroll
  for (int c = 0; c < kChains; ++c) chain[c] = static_cast<float>(threadIdx.x + c + 2);
#pragma unroll 16
  for (int round = 0; round < kRootsPerChain; ++round) {
#pragma unroll
    for (float& value : chain) value = inv_sqrt(value);
  }
  float sum = 0;
#pragma unroll
  for (const float value : chain) sum += value;
  results[thread_index()] = sum;
}

}  // namespace

// The best of several runs: anything else on the GPU can only lower the figure.
double measure_ceiling(int multiprocessors, cudaStream_t stream) {
  const LaunchShape shape{multiprocessors * 8, 128, stream};
  const Array<float> results(shape.blocks * shape.threads);
  Timer timer;
  double best = 1e9;
  for (int run = 0; run < 8; ++run)
    best = std::min(best, timer.time(stream, [&] { launch(only_roots, shape, results.data()); }));
  return static_cast<double>(results.size()) * kChains * kRootsPerChain / best;
}

}  // namespace molvolt::cuda
