#pragma once

#include <array>

#include "compute/cuda/launch.cuh"
#include "compute/cuda/sum.hpp"
#include "compute/physics/formulas.hpp"

// What the kernels of the sum share.
namespace molvolt::cuda {

// The instance of a kernel template for a pair law that is chosen at run time.
#define MOLVOLT_FOR_LAW(law, kernel, ...) \
  with_law(law, [](auto chosen) { return kernel<decltype(chosen)::value __VA_OPT__(, ) __VA_ARGS__>; })

template <class Kernel>
BlockNeeds needs_of(Kernel kernel, Index shared_bytes = 0) {
  return {reinterpret_cast<const void*>(kernel), shared_bytes};
}

// One atom's potential at a point, less the prefactor.
template <PairLaw law, class Real>
__device__ __forceinline__ Real term(const PointCharge& atom, const Vec3<Real>& point, Real kappa) {
  const Vec3<Real> d = point - atom.position().as<Real>();
  return pair_potential<law, Real>(atom.charge, dot(d, d) + static_cast<Real>(kSoftening), kappa);
}

__device__ __forceinline__ unsigned long long nanoseconds() {
  unsigned long long now;
  asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(now));
  return now;
}

// A Traced records where and when its block ran, if the job asks for that.
class Traced {
 public:
  __device__ explicit Traced(const SumJob& job) : job_(job) {
    if (blockIdx.x >= job.span_count || threadIdx.x > 0) return;
    unsigned multiprocessor;
    asm volatile("mov.u32 %0, %%smid;" : "=r"(multiprocessor));
    job.spans[blockIdx.x].worker = static_cast<int>(multiprocessor);
    job.spans[blockIdx.x].start = nanoseconds();
  }

  __device__ ~Traced() {
    if (blockIdx.x < job_.span_count && lane() == 0) atomicMax(&job_.spans[blockIdx.x].end, nanoseconds());
  }

 private:
  const SumJob& job_;
};

}  // namespace molvolt::cuda
