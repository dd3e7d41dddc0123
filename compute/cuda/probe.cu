// A block for each point, in float64: probes are few, and the field near an atom is a difference of large terms.
#include <cub/block/block_reduce.cuh>

#include "compute/cuda/launch.cuh"
#include "compute/cuda/sum.hpp"
#include "compute/ops/probe_ops.hpp"
#include "compute/physics/dispatch.hpp"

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
  with_law(job.potential.law,
           [&](auto law) { launch(read_point<decltype(law)::value>, {job.point_count, kThreads, stream}, job); });
}

}  // namespace molvolt::cuda
