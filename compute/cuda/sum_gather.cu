// A thread for each point reads every atom from global memory, and writes once. All the threads of a warp read the
// same atom, so one load serves them all. `Real` is float or double.
#include "compute/cuda/sum_parts.cuh"

namespace molvolt::cuda {
namespace {

template <PairLaw law, class Real>
__global__ void gather(const __grid_constant__ SumJob job) {
  const Traced traced(job);
  const Index at = thread_index();
  if (at >= job.grid.points()) return;
  const Vec3<Real> point = job.grid.point(at).as<Real>();
  Real sum = 0;
  for (Index a = 0; a < job.charge_count; ++a)
    sum += term<law, Real>(PointCharge(job.charges[a]), point, job.potential.kappa);
  job.store(at, static_cast<float>(static_cast<Real>(job.potential.prefactor) * sum));
}

template <class Real>
void start(const SumJob& job, const LaunchSettings& settings, const Queue& queue) {
  launch(MOLVOLT_FOR_LAW(job.potential.law, gather, Real),
         one_thread_each(job.grid.points(), settings.block_size, queue.stream), job);
}

template <class Real>
BlockNeeds needs(PairLaw law, const LaunchSettings& /*settings*/) {
  return needs_of(MOLVOLT_FOR_LAW(law, gather, Real));
}

}  // namespace

const SumKernel kGather{start<float>, needs<float>};
const SumKernel kFloat64{start<double>, needs<double>};

}  // namespace molvolt::cuda
