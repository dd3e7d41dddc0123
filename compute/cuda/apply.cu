#include "compute/cuda/apply.hpp"
#include "compute/cuda/sum.hpp"
#include "compute/cuda/sum_parts.cuh"
#include "compute/cuda/sweep.hpp"
#include "compute/ops/device_op.hpp"

namespace molvolt::cuda {
namespace {

constexpr int kThreads = 128;

template <class Work>
__global__ void for_each(const __grid_constant__ Work work, Index first, Index end) {
  if (first + thread_index() < end) work(first + thread_index());
}

template <PairLaw law>
__global__ void sum_at_targets(const __grid_constant__ SumAtTargets work, Index first_target, Index end) {
  __shared__ PointCharge tile[kThreads];
  const Index n = first_target + thread_index();
  const Vec3f point = work.targets.position(min(n, end - 1));
  float sum = 0;
  for (Index first = 0; first < work.charge_count; first += kThreads) {
    __syncthreads();
    tile[threadIdx.x] = first + threadIdx.x < work.charge_count ? work.charges[first + threadIdx.x] : PointCharge{};
    __syncthreads();
    float of_tile = 0;
#pragma unroll 8
    for (const PointCharge& atom : tile) of_tile += term<law, float>(atom, point, work.potential.kappa);
    sum += of_tile;
  }
  if (n < end) work.targets.potential(n) = static_cast<float>(work.potential.prefactor) * sum;
}

template <class Work>
auto kernel_for(const Work&) {
  return for_each<Work>;
}

auto kernel_for(const SumAtTargets& work) { return MOLVOLT_FOR_LAW(work.potential.law, sum_at_targets); }

// How many items one launch may have; see kFloatPairsInLaunch.
template <class Work>
Index most_items(const Work&) {
  return Index{1} << 27;
}
Index most_items(const LevelsAtTargets&) { return Index{1} << 21; }
Index most_items(const SumAtTargets& work) { return kFloatPairsInLaunch / (work.charge_count + 1) + 1; }
Index most_items(const SumAtSamples& work) { return kDoublePairsInLaunch / (work.each + 1) + 1; }

}  // namespace

void apply(const DeviceOp& op, Index count, cudaStream_t stream) {
  if (count == 0) return;
  // An op with few items has long ones, so small blocks spread them over the card.
  const int threads = count < 4096 && !std::holds_alternative<SumAtTargets>(op.work) ? 8 : kThreads;
  const auto launch_all = [&]<class Work>(const Work& work) {
    if constexpr (std::is_same_v<Work, Sweep>) {
      sweep(work, stream);
    } else {
      for (Index first = 0, end = 0; first < count; first = end) {
        end = std::min(count, first + most_items(work));
        launch(kernel_for(work), one_thread_each(end - first, threads, stream), work, first, end);
      }
    }
  };
  std::visit(launch_all, op.work);
}

}  // namespace molvolt::cuda
