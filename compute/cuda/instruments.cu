#include <algorithm>
#include <stdexcept>

#include "compute/core/progress.hpp"
#include "compute/cuda/instruments.hpp"
#include "compute/cuda/sum_parts.cuh"
#include "compute/platform/shared_library.hpp"

namespace molvolt::cuda {
namespace {

constexpr int kChains = 8;  // independent of each other, to hide a unit's latency
constexpr int kRounds = 16384;

template <bool roots>
__global__ void only_arithmetic(float* results) {
  float chain[kChains];
#pragma unroll
  for (int c = 0; c < kChains; ++c) chain[c] = static_cast<float>(threadIdx.x + c + 2);
#pragma unroll 32
  for (int round = 0; round < kRounds; ++round) {
#pragma unroll
    for (float& value : chain) value = roots ? inv_sqrt(value) : fmaf(value, value, -0.5F);
  }
  float sum = 0;
#pragma unroll
  for (const float value : chain) sum += value;
  results[thread_index()] = sum;
}

// Each thread reads `reads` elements, a grid's width apart, from a buffer whose size is `mask` + 1.
__global__ void only_reading(const float4* buffer, unsigned mask, int reads, float* results) {
  float sum = 0;
  auto at = static_cast<unsigned>(thread_index());
#pragma unroll 8
  for (int n = 0; n < reads; ++n, at += gridDim.x * blockDim.x) {
    const float4 value = __ldca(buffer + (at & mask));
    sum += value.x + value.y + value.z + value.w;
  }
  results[thread_index()] = sum;
}

struct Flags {
  int arrived, released;
};

// Each block holds a multiprocessor idle: it takes all the shared memory, which leaves no room for another block. It
// ends when it is released, or by itself after 1.5 s, before a display's watchdog would.
__global__ void hold_multiprocessor(volatile Flags* flags, int* count) {
  constexpr unsigned long long kPatience = 1'500'000'000;
  if (threadIdx.x == 0) {
    if (atomicAdd(count, 1) + 1 == gridDim.x) flags->arrived = 1;
    for (const auto start = nanoseconds(); flags->released == 0 && nanoseconds() - start < kPatience;)
      __nanosleep(100'000);
  }
  __syncthreads();
}

// Anything else on the GPU can only make a run slower.
template <class Work>
double best_seconds(cudaStream_t stream, Work work) {
  Timer timer;
  double best = INFINITY;
  for (int run = 0; run < 8; ++run) best = std::min(best, timer.time(stream, work));
  return best;
}

template <bool roots>
double operations_per_second(int multiprocessors, cudaStream_t stream) {
  const LaunchShape shape{multiprocessors * 8, 128, stream};
  const Array<float> results(shape.blocks * shape.threads);
  return static_cast<double>(results.size()) * kChains * kRounds /
         best_seconds(stream, [&] { launch(only_arithmetic<roots>, shape, results.data()); });
}

}  // namespace

double measure_ceiling(int multiprocessors, cudaStream_t stream) {
  return operations_per_second<true>(multiprocessors, stream);
}
double measure_flops(int multiprocessors, cudaStream_t stream) {
  return 2 * operations_per_second<false>(multiprocessors, stream);
}

double measure_bandwidth(bool of_cache, int multiprocessors, cudaStream_t stream) {
  Array<float4> buffer(of_cache ? 1 << 10 : 1 << 25);  // 16 KiB fit any L1 cache, and 512 MiB no L2
  buffer.clear(stream);
  const LaunchShape shape{multiprocessors * 8 - 1, 256, stream};  // odd, so that a thread does not keep to one element
  const Array<float> results(shape.blocks * shape.threads);
  const int reads = of_cache ? 4096 : static_cast<int>(4 * buffer.size() / results.size());
  const double seconds = best_seconds(stream, [&] {
    launch(only_reading, shape, buffer.data(), static_cast<unsigned>(buffer.size() - 1), reads, results.data());
  });
  return static_cast<double>(results.size()) * reads * sizeof(float4) / seconds;
}

void withhold(int multiprocessors, const cudaDeviceProp& card, const std::function<void()>& work) {
  if (multiprocessors == 0) return work();
  const Stream stream = make_stream();
  const PinnedMemory memory = allocate_pinned(sizeof(Flags));
  Array<int> count(1);
  count.clear(stream.get());
  volatile Flags* flags = new (memory.get()) Flags{};
  // A Release lets the idle blocks go when its scope ends, however that happens.
  struct Release {
    volatile Flags* flags;
    cudaStream_t stream;
    ~Release() {
      flags->released = 1;
      report_failed_release(cudaStreamSynchronize(stream));
    }
  } release{flags, stream.get()};
  launch(hold_multiprocessor,
         {multiprocessors, card.maxThreadsPerBlock, stream.get(), static_cast<Index>(card.sharedMemPerBlockOptin)},
         flags, count.data());
  for (const Stopwatch watch; flags->arrived == 0;)
    if (watch.seconds() > 2) throw std::runtime_error("the card would not give up its multiprocessors");
  work();
}

std::optional<double> joules_so_far() {
  // There are no NVML headers for CUDA 13.0 on conda-forge. A result of 0 is success.
  struct Meter {
    int (*read)(void* card, unsigned long long* millijoules) = nullptr;
    void* card = nullptr;
  };
  static const Meter meter = [] {
    void* library = load_library("libnvidia-ml.so.1");
    if (library == nullptr) return Meter{};
    const auto start = reinterpret_cast<int (*)()>(find_function(library, "nvmlInit_v2"));
    const auto find =
        reinterpret_cast<int (*)(const char*, void**)>(find_function(library, "nvmlDeviceGetHandleByPciBusId_v2"));
    Meter found{reinterpret_cast<decltype(Meter::read)>(find_function(library, "nvmlDeviceGetTotalEnergyConsumption"))};
    char bus[32];
    MOLVOLT_CUDA(cudaDeviceGetPCIBusId(bus, sizeof bus, 0));
    return start != nullptr && find != nullptr && start() == 0 && find(bus, &found.card) == 0 ? found : Meter{};
  }();
  unsigned long long millijoules = 0;
  if (meter.read == nullptr || meter.read(meter.card, &millijoules) != 0) return std::nullopt;
  return static_cast<double>(millijoules) / 1000;
}

}  // namespace molvolt::cuda
