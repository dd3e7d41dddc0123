// The direct sum as one would first write it: a thread for each point, atoms from global memory.
#include "compute/cuda/launch.cuh"
#include "compute/cuda/sum.hpp"
#include "compute/physics/dispatch.hpp"
#include "compute/physics/formulas.hpp"

namespace molvolt::cuda {
namespace {

template <Model model>
__global__ void gather(SumJob job) {
  const Index at = thread_index();
  if (at >= job.grid.points()) return;
  const Vec3f point = job.grid.point(at).as<float>();
  const auto kappa = static_cast<float>(job.potential.kappa);
  float sum = 0;
  for (Index a = 0; a < job.charge_count; ++a) {
    const PointCharge atom = job.charges[a];
    const Vec3f d = point - atom.position();
    sum += pair_potential<model>(atom.charge, dot(d, d) + float{kSoftening}, kappa);
  }
  job.store(at, static_cast<float>(job.potential.prefactor) * sum);
}

auto gather_for(Model model) {
  void (*kernel)(SumJob) = nullptr;
  with_model(model, [&](auto constant) { kernel = gather<decltype(constant)::value>; });
  return kernel;
}

}  // namespace

void sum_gather(const SumJob& job, const LaunchSettings& settings, cudaStream_t stream) {
  launch(gather_for(job.potential.model), one_thread_each(job.grid.points(), settings.block_size, stream), job);
}

BlockNeeds gather_needs(Model model, const LaunchSettings& /*settings*/) {
  return {reinterpret_cast<const void*>(gather_for(model)), 0};
}

}  // namespace molvolt::cuda
