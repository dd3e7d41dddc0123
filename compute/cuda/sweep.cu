// The sweeps of multilevel summation. With a thread for each output they spend their time on indices and loads, so here
// a thread has several outputs that share those.
#include "compute/cuda/launch.cuh"
#include "compute/cuda/sweep.hpp"

namespace molvolt::cuda {
namespace {

constexpr int kThreads = 128;
constexpr int kPlaces = 8, kLines = 2;  // of a thread, across the fastest axis
constexpr int kRows = 8;                // of a thread, along it
constexpr int kInputsAtOnce = 48;

__device__ int end_channel(const Sweep& work) { return work.out_channels == 1 ? work.in_channels : blockIdx.y + 1; }

__device__ const float* inputs_of(const Sweep& work, int channel) {
  return work.in + (work.in_channels == 1 ? 0 : channel) * work.outer * work.in_length * work.inner;
}

__device__ void store(const Sweep& work, Index in_channel, float sum) {
  float& out = work.out[blockIdx.y * work.outer * work.out_length * work.inner + in_channel];
  out = work.accumulate ? out + sum : sum;
}

// Along one of the two slower axes. A block has a few neighbouring places on many lines. It lays their taps out as a
// small dense matrix, so that each input is loaded once for all of them.
__global__ void __launch_bounds__(kThreads) sweep_across(const __grid_constant__ Sweep work) {
  __shared__ alignas(16) float weights[kInputsAtOnce][kPlaces];
  const int groups = (work.out_length + kPlaces - 1) / kPlaces;
  const int first_place = blockIdx.x % groups * kPlaces;
  const auto inner = static_cast<unsigned>(work.inner), lines = static_cast<unsigned>(work.outer) * inner;
  const auto line_of = [&](int n) { return (blockIdx.x / groups * kLines + n) * kThreads + threadIdx.x; };
  const auto start_of = [&](int n, int length) {
    const unsigned line = min(line_of(n), lines - 1);
    return Index{line / inner} * length * inner + line % inner;
  };

  float sums[kLines][kPlaces]{};
  for (int channel = blockIdx.y; channel < end_channel(work); ++channel) {
    const int place = first_place + threadIdx.x % kPlaces;
    const Taps taps = place < work.out_length ? work.taps[channel * work.out_length + place] : Taps{};
    int low = taps.count > 0 ? taps.first : work.in_length, high = taps.first + taps.count;
    for (int distance = kPlaces / 2; distance > 0; distance /= 2) {
      low = min(low, __shfl_xor_sync(kWholeWarp, low, distance));
      high = max(high, __shfl_xor_sync(kWholeWarp, high, distance));
    }
    for (; low < high; low += kInputsAtOnce) {
      const int count = min(high - low, kInputsAtOnce);
      __syncthreads();
      for (int input = threadIdx.x / kPlaces; input < count; input += kThreads / kPlaces) {
        const int tap = low + input - taps.first;
        weights[input][threadIdx.x % kPlaces] = tap >= 0 && tap < taps.count ? work.weights[taps.weights + tap] : 0;
      }
      __syncthreads();
      const float* inputs[kLines];
#pragma unroll
      for (int n = 0; n < kLines; ++n)
        inputs[n] = inputs_of(work, channel) + start_of(n, work.in_length) + Index{low} * inner;
#pragma unroll 4
      for (int input = 0; input < count; ++input) {
#pragma unroll
        for (int n = 0; n < kLines; ++n) {
          const float value = __ldg(inputs[n]);
          inputs[n] += inner;
#pragma unroll
          for (int p = 0; p < kPlaces; ++p) sums[n][p] += weights[input][p] * value;
        }
      }
    }
  }
#pragma unroll
  for (int n = 0; n < kLines; ++n) {
    const Index start = start_of(n, work.out_length) + Index{first_place} * inner;
#pragma unroll
    for (int p = 0; p < kPlaces; ++p)
      if (line_of(n) < lines && first_place + p < work.out_length) store(work, start + Index{p} * inner, sums[n][p]);
  }
}

// Along the fastest axis. A thread has one place in several rows.
__global__ void __launch_bounds__(kThreads) sweep_along(const __grid_constant__ Sweep work) {
  const unsigned thread = blockIdx.x * kThreads + threadIdx.x;
  const int place = thread % work.out_length;
  const Index first_row = Index{thread / work.out_length} * kRows;
  if (first_row >= work.outer) return;
  const auto rows = static_cast<int>(min(work.outer - first_row, Index{kRows}));
  float sums[kRows]{};
  for (int channel = blockIdx.y; channel < end_channel(work); ++channel) {
    const Taps taps = work.taps[channel * work.out_length + place];
    const float* inputs[kRows];
#pragma unroll
    for (int row = 0; row < kRows; ++row)
      inputs[row] = inputs_of(work, channel) + (first_row + min(row, rows - 1)) * work.in_length + taps.first;
#pragma unroll 4
    for (int tap = 0; tap < taps.count; ++tap) {
      const float weight = __ldg(work.weights + taps.weights + tap);
#pragma unroll
      for (int row = 0; row < kRows; ++row) sums[row] += weight * __ldg(inputs[row] + tap);
    }
  }
#pragma unroll
  for (int row = 0; row < kRows; ++row)
    if (row < rows) store(work, (first_row + row) * work.out_length + place, sums[row]);
}

}  // namespace

void sweep(const Sweep& work, cudaStream_t stream) {
  const bool is_along = work.inner == 1;
  const Index blocks = is_along
                           ? ceil_div(ceil_div(work.outer, kRows) * work.out_length, kThreads)
                           : ceil_div(work.outer * work.inner, kLines * kThreads) * ceil_div(work.out_length, kPlaces);
  if (blocks * kThreads > UINT32_MAX || work.outer * work.inner > INT32_MAX)
    check(cudaErrorInvalidConfiguration, "a sweep of over 2^32 threads");
  const dim3 shape(static_cast<unsigned>(blocks), work.out_channels);
  (is_along ? sweep_along : sweep_across)<<<shape, kThreads, 0, stream>>>(work);
  MOLVOLT_CUDA(cudaGetLastError());
}

}  // namespace molvolt::cuda
