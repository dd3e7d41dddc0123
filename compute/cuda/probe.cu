// A block for each point, in float64: probes are few, and the field near an atom is a difference of large terms.
#include <cub/block/block_reduce.cuh>

#include "compute/cuda/launch.cuh"
#include "compute/cuda/sum.hpp"
#include "compute/cuda/sum_parts.cuh"
#include "compute/ops/probe_ops.hpp"

namespace molvolt::cuda {
namespace {

constexpr int kThreads = 128;

template <PairLaw law>
__global__ void read_point(ProbeJob job) {
  using Reduction = cub::BlockReduce<Reading, kThreads>;
  __shared__ Reduction::TempStorage storage;
  const Reading sum = Reduction(storage).Reduce(partial_reading<law>(job, blockIdx.x, threadIdx.x, kThreads),
                                                [](const Reading& a, const Reading& b) { return a + b; });
  if (threadIdx.x == 0) job.readings[blockIdx.x] = sum;
}

}  // namespace

void probe(const ProbeJob& job, cudaStream_t stream) {
  const Index most = std::max<Index>(kDoublePairsInLaunch / std::max<Index>(job.charge_count, 1), 1);
  for (Index first = 0; first < job.point_count; first += most) {
    ProbeJob part = job;
    part.points += first;
    part.readings += first;
    part.point_count = std::min(most, job.point_count - first);
    launch(MOLVOLT_FOR_LAW(job.potential.law, read_point), {part.point_count, kThreads, stream}, part);
  }
}

}  // namespace molvolt::cuda
