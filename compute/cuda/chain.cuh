#pragma once

#include <functional>

#include "compute/cuda/force_sums.cuh"
#include "compute/cuda/launch.cuh"

// What the kernels of a dynamics step share.
namespace molvolt::cuda {

// A Chain launches kernels one after another on one stream. If they overlap, each starts while the one before is at
// work, and may read all but that one's results until it calls await_last_kernel. That hides most of a launch's
// latency, on Hopper and later.
struct Chain {
  cudaStream_t stream;
  bool overlapping = false;
  std::function<void(const char* stage)> lap;  // if set, it is told as each stage ends

  void end(const char* stage) const {
    if (lap) lap(stage);
  }

  template <class... Parameters, class... Arguments>
  void launch(void (*kernel)(Parameters...), Index blocks, int threads, const Arguments&... arguments) const {
    cudaLaunchAttribute early{.id = cudaLaunchAttributeProgrammaticStreamSerialization};
    early.val.programmaticStreamSerializationAllowed = 1;
    const cudaLaunchConfig_t config{
        dim3(static_cast<unsigned>(blocks)), dim3(threads), 0, stream, &early, overlapping ? 1U : 0U};
    MOLVOLT_CUDA(cudaLaunchKernelEx(&config, kernel, arguments...));
  }
};

// Code for an older architecture has no way to wait, even where a newer card runs it.
template <class Kernel>
bool can_overlap(Kernel any_kernel) {
  cudaFuncAttributes attributes{};
  MOLVOLT_CUDA(cudaFuncGetAttributes(&attributes, any_kernel));
  return attributes.ptxVersion >= 90;
}

__device__ __forceinline__ void await_last_kernel() {
#if __CUDA_ARCH__ >= 900
  cudaGridDependencySynchronize();
  cudaTriggerProgrammaticLaunchCompletion();
#endif
}

// Loads past this multiprocessor's cache, which may be stale before await_last_kernel.
__device__ __forceinline__ Vec3d load_fresh(const Vec3d& vector) {
  return {__ldcg(&vector.x), __ldcg(&vector.y), __ldcg(&vector.z)};
}

// Adds up a warp's shares. The whole warp must call it.
__device__ __forceinline__ void add_energy(double& total, double share) {
  for (int distance = kWarpSize / 2; distance > 0; distance /= 2)
    share += __shfl_down_sync(kWholeWarp, share, distance);
  if (lane() == 0) atomicAdd(&total, share);
}

__device__ __forceinline__ void push_apart(const Vec3f& d, float slope, float* on_a, float* on_b) {
#pragma unroll
  for (int axis = 0; axis < 3; ++axis) {
    on_a[axis] -= slope * d[axis];
    on_b[axis] += slope * d[axis];
  }
}

inline Array<float2> upload_lennard_jones(const Topology& topology, cudaStream_t stream) {
  std::vector<float2> table;
  for (const LennardJones& pair : topology.lennard_jones)
    table.push_back({static_cast<float>(pair.a), static_cast<float>(pair.b)});
  return {table, stream};
}

// A ForceJob is one evaluation of the forces.
struct ForceJob {
  const Vec3d* positions;
  ForceSums sums;
  Energy* energy;  // null in a time step, which needs no energy
};

}  // namespace molvolt::cuda
