// VMD's method (Stone et al., J. Comput. Chem. 28:2618, 2007). The atoms lie in constant memory, whose cache hands
// one to a whole warp at once, and a thread sums eight points of a row, which share most of each distance.
#include "compute/cuda/sum_parts.cuh"

namespace molvolt::cuda {
namespace {

constexpr int kPoints = 8;
constexpr Index kRoom = 4000;  // of constant memory's 64 KiB
__constant__ float4 atoms[kRoom];

template <PairLaw law>
__global__ void from_constant(const __grid_constant__ SumJob job) {
  const Traced traced(job);
  const Grid& grid = job.grid;
  const Index runs = ceil_div(grid.shape.z, kPoints);
  const Index row = thread_index() / runs;
  const Index k = thread_index() % runs * kPoints;

  const Vec3f point = grid.point(row * grid.shape.z + k).as<float>();
  const auto dz = static_cast<float>(grid.spacing.z);

  float sum[kPoints] = {};
// threadIdx.y is 0. Not knowing that, the compiler picks a load that lets the warp go on after a cache miss: three
// times as fast on an H100.
#pragma unroll 4
  for (int a = static_cast<int>(threadIdx.y); a < static_cast<int>(job.charge_count); ++a) {
    const float4 atom = atoms[a];
    const Vec3f d = point - Vec3f{atom.x, atom.y, atom.z};
    const float across = d.x * d.x + d.y * d.y + float{kSoftening};
#pragma unroll
    for (int p = 0; p < kPoints; ++p) {
      const float along = d.z + static_cast<float>(p) * dz;
      sum[p] += pair_potential<law, float>(atom.w, across + along * along, job.potential.kappa);
    }
  }
#pragma unroll
  for (int p = 0; p < kPoints; ++p)
    if (row < grid.shape.x * grid.shape.y && k + p < grid.shape.z)
      job.store(row * grid.shape.z + k + p, static_cast<float>(job.potential.prefactor) * sum[p]);
}

void start(const SumJob& job, const LaunchSettings& settings, const Queue& queue) {
  const Vec3<Index>& shape = job.grid.shape;
  for (Index first = 0; first < job.charge_count; first += kRoom) {
    SumJob part = job;
    part.charge_count = std::min(kRoom, job.charge_count - first);
    part.accumulate = job.accumulate || first > 0;
    MOLVOLT_CUDA(cudaMemcpyToSymbolAsync(atoms, job.charges + first, part.charge_count * sizeof(float4), 0,
                                         cudaMemcpyDeviceToDevice, queue.stream));
    launch(MOLVOLT_FOR_LAW(job.potential.law, from_constant),
           one_thread_each(shape.x * shape.y * ceil_div(shape.z, kPoints), settings.block_size, queue.stream), part);
  }
}

}  // namespace

const SumKernel kConstant{
    start, [](PairLaw law, const LaunchSettings&) { return needs_of(MOLVOLT_FOR_LAW(law, from_constant)); }};

}  // namespace molvolt::cuda
