#pragma once

#include <cuda_runtime_api.h>

#include "compute/core/probe.hpp"
#include "compute/core/sum_job.hpp"

// The sums and the probe only queue their work.
namespace molvolt::cuda {

// BlockNeeds are what one block of a kernel needs from the card.
struct BlockNeeds {
  const void* kernel;
  Index shared_bytes = 0;
};

struct Queue {
  cudaStream_t stream;
  int multiprocessors;
};

// A SumKernel is one CUDA kernel of the direct sum. Block sizes and tiles are multiples of 32; a thread has 1, 2, 4, 8,
// 16 or 32 points.
struct SumKernel {
  void (*launch)(const SumJob&, const LaunchSettings&, const Queue&);
  BlockNeeds (*needs)(PairLaw, const LaunchSettings&);
};

extern const SumKernel kScatter, kStrided, kCoalesced, kGather, kFloat64, kConstant, kTiled, kRegisters, kTuned;

// A display's watchdog ends a kernel after about 2 s. A laptop's GPU takes a tenth of that for so many pairs of a
// charge and a point, so longer sums go in several launches.
constexpr Index kFloatPairsInLaunch = 20'000'000'000, kDoublePairsInLaunch = 200'000'000;

void probe(const ProbeJob& job, cudaStream_t stream);

// The reciprocal square roots that the special-function units deliver in a second.
double measure_ceiling(int multiprocessors, cudaStream_t stream);

}  // namespace molvolt::cuda
