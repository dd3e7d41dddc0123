// A warp for each point, whose 32 threads share out the atoms. The two kernels differ only in which thread takes
// which. Coalesced, neighbouring threads read neighbouring atoms, and one load touches 4 cache lines. Strided, each
// thread has a run of atoms to itself, and one load touches 32.
#include "compute/cuda/sum_parts.cuh"

namespace molvolt::cuda {
namespace {

template <PairLaw law, bool coalesced>
__global__ void warp_sum(const __grid_constant__ SumJob job) {
  const Traced traced(job);
  const Index at = thread_index() / kWarpSize;
  if (at >= job.grid.points()) return;
  const Vec3f point = job.grid.point(at).as<float>();

  const auto each = static_cast<int>(ceil_div(job.charge_count, kWarpSize));
  float sum = 0;
  for (int n = 0; n < each; ++n) {
    const int a = coalesced ? n * kWarpSize + lane() : lane() * each + n;
    if (a < job.charge_count) sum += term<law, float>(PointCharge(job.charges[a]), point, job.potential.kappa);
  }
  for (int apart = kWarpSize / 2; apart > 0; apart /= 2) sum += __shfl_down_sync(kWholeWarp, sum, apart);
  if (lane() == 0) job.store(at, static_cast<float>(job.potential.prefactor) * sum);
}

template <bool coalesced>
void start(const SumJob& job, const LaunchSettings& settings, const Queue& queue) {
  launch(MOLVOLT_FOR_LAW(job.potential.law, warp_sum, coalesced),
         one_thread_each(job.grid.points() * kWarpSize, settings.block_size, queue.stream), job);
}

template <bool coalesced>
BlockNeeds needs(PairLaw law, const LaunchSettings& /*settings*/) {
  return needs_of(MOLVOLT_FOR_LAW(law, warp_sum, coalesced));
}

}  // namespace

const SumKernel kStrided{start<false>, needs<false>};
const SumKernel kCoalesced{start<true>, needs<true>};

}  // namespace molvolt::cuda
