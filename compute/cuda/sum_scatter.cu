// A thread for each atom adds its potential to a row of the grid. All the threads of a block write to the same
// points, so each addition must be atomic, and waits for the others.
#include "compute/cuda/sum_parts.cuh"

namespace molvolt::cuda {
namespace {

template <PairLaw law>
__global__ void scatter(const __grid_constant__ SumJob job) {
  const Traced traced(job);
  const Grid& grid = job.grid;
  const Index rows = grid.shape.x * grid.shape.y;
  const Index row = blockIdx.x % rows;
  const Index a = blockIdx.x / rows * blockDim.x + threadIdx.x;
  if (a >= job.charge_count) return;
  const PointCharge atom = job.charges[a];
  const auto prefactor = static_cast<float>(job.potential.prefactor);
  for (Index k = 0; k < grid.shape.z; ++k) {
    const Vec3f point = grid.point(row / grid.shape.y, row % grid.shape.y, k).as<float>();
    atomicAdd(&job.values[row * grid.shape.z + k], prefactor * term<law, float>(atom, point, job.potential.kappa));
  }
}

void start(const SumJob& job, const LaunchSettings& settings, const Queue& queue) {
  if (!job.accumulate) MOLVOLT_CUDA(cudaMemsetAsync(job.values, 0, job.grid.points() * sizeof(float), queue.stream));
  const Index blocks = job.grid.shape.x * job.grid.shape.y * ceil_div(job.charge_count, settings.block_size);
  launch(MOLVOLT_FOR_LAW(job.potential.law, scatter), {blocks, settings.block_size, queue.stream}, job);
}

}  // namespace

const SumKernel kScatter{start,
                         [](PairLaw law, const LaunchSettings&) { return needs_of(MOLVOLT_FOR_LAW(law, scatter)); }};

}  // namespace molvolt::cuda
