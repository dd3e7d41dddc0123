#pragma once

#include <cuda_runtime_api.h>

#include "compute/model/probe.hpp"
#include "compute/model/sum_job.hpp"

// The sums and the probe only queue their work.
namespace molvolt::cuda {

// What one block of a kernel needs from the card.
struct BlockNeeds {
  const void* kernel;
  Index shared_bytes;
};

void sum_gather(const SumJob& job, const LaunchSettings& settings, cudaStream_t stream);
BlockNeeds gather_needs(Model model, const LaunchSettings& settings);

// The block size and the tile are multiples of 32; a thread has 1, 2, 4, 8, 16 or 32 points.
void sum_tuned(const SumJob& job, const LaunchSettings& settings, cudaStream_t stream);
BlockNeeds tuned_needs(Model model, const LaunchSettings& settings);

void probe(const ProbeJob& job, cudaStream_t stream);

// The reciprocal square roots that the special-function units deliver in a second.
double measure_ceiling(int multiprocessors, cudaStream_t stream);

}  // namespace molvolt::cuda
