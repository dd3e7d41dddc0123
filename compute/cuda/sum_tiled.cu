// The threads of a block load a tile of atoms into shared memory together, and then each reads all of them from there.
#include "compute/cuda/sum_parts.cuh"

namespace molvolt::cuda {
namespace {

template <PairLaw law>
__global__ void tiled(const __grid_constant__ SumJob job, int tile_atoms) {
  const Traced traced(job);
  extern __shared__ PointCharge tile[];
  const Index at = thread_index();  // a thread past the grid's end stays, to help with the loads
  const Vec3f point = job.grid.point(at).as<float>();
  float sum = 0;
  for (Index first = 0; first < job.charge_count; first += tile_atoms) {
    const auto count = static_cast<int>(min(Index{tile_atoms}, job.charge_count - first));
    __syncthreads();  // all have finished with the last tile
    for (int a = threadIdx.x; a < count; a += blockDim.x) tile[a] = job.charges[first + a];
    __syncthreads();  // the tile is whole
#pragma unroll 8
    for (int a = 0; a < count; ++a) sum += term<law, float>(PointCharge(tile[a]), point, job.potential.kappa);
  }
  if (at < job.grid.points()) job.store(at, static_cast<float>(job.potential.prefactor) * sum);
}

BlockNeeds needs(PairLaw law, const LaunchSettings& settings) {
  return needs_of(MOLVOLT_FOR_LAW(law, tiled), settings.tile_atoms * Index{sizeof(PointCharge)});
}

void start(const SumJob& job, const LaunchSettings& settings, const Queue& queue) {
  LaunchShape shape = one_thread_each(job.grid.points(), settings.block_size, queue.stream);
  shape.shared_bytes = needs(job.potential.law, settings).shared_bytes;
  launch(MOLVOLT_FOR_LAW(job.potential.law, tiled), shape, job, settings.tile_atoms);
}

}  // namespace

const SumKernel kTiled{start, needs};

}  // namespace molvolt::cuda
