#include "compute/cuda/runtime.hpp"

#include <fmt/format.h>

#include <array>
#include <cstdio>
#include <filesystem>
#include <stdexcept>

#include "compute/core/errors.hpp"

namespace molvolt::cuda {
namespace {

// Whether the runtime's manual says that, after this error, any further work will fail too.
bool ends_all_work(cudaError_t result) {
  constexpr std::array kLasting{cudaErrorIllegalAddress,
                                cudaErrorLaunchTimeout,
                                cudaErrorAssert,
                                cudaErrorHardwareStackError,
                                cudaErrorIllegalInstruction,
                                cudaErrorMisalignedAddress,
                                cudaErrorInvalidAddressSpace,
                                cudaErrorInvalidPc,
                                cudaErrorLaunchFailure,
                                cudaErrorECCUncorrectable,
                                cudaErrorContained,
                                cudaErrorExternalDevice,
                                cudaErrorNvlinkUncorrectable,
                                cudaErrorUnknown};
  return std::ranges::count(kLasting, result) > 0;
}

}  // namespace

void check(cudaError_t result, const char* call, std::source_location where) {
  if (result == cudaSuccess) return;
  static_cast<void>(cudaGetLastError());  // or the next launch would be blamed for it
  if (result == cudaErrorMemoryAllocation) throw OutOfMemory("the GPU is out of memory");
  const std::string place =
      fmt::format("{}:{}", std::filesystem::path(where.file_name()).filename().string(), where.line());
  if (ends_all_work(result))
    throw DeviceFault(fmt::format("the GPU has failed ({}: {})", place, cudaGetErrorString(result)));
  throw std::runtime_error(fmt::format("{}: {} failed: {}", place, call, cudaGetErrorString(result)));
}

void report_failed_release(cudaError_t result) noexcept {
  if (result != cudaSuccess && !ends_all_work(result))
    std::fprintf(stderr, "molvolt: could not release a CUDA resource: %s\n", cudaGetErrorString(result));
}

Stream make_stream() {
  cudaStream_t stream = nullptr;
  MOLVOLT_CUDA(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
  return Stream(stream);
}

Event make_event(unsigned flags) {
  cudaEvent_t event = nullptr;
  MOLVOLT_CUDA(cudaEventCreateWithFlags(&event, flags));
  return Event(event);
}

Memory allocate(Index bytes) {
  void* memory = nullptr;
  MOLVOLT_CUDA(cudaMalloc(&memory, std::max<Index>(bytes, 1)));
  return Memory(memory);
}

PinnedMemory allocate_pinned(Index bytes) {
  void* memory = nullptr;
  MOLVOLT_CUDA(cudaHostAlloc(&memory, std::max<Index>(bytes, 1), cudaHostAllocMapped));
  return PinnedMemory(memory);
}

void copy(void* to, const void* from, Index bytes, cudaStream_t stream) {
  if (bytes > 0) MOLVOLT_CUDA(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, stream));
  MOLVOLT_CUDA(cudaStreamSynchronize(stream));
}

double Timer::stop(cudaStream_t stream) {
  MOLVOLT_CUDA(cudaEventRecord(stop_.get(), stream));
  MOLVOLT_CUDA(cudaEventSynchronize(stop_.get()));
  float milliseconds = 0;
  MOLVOLT_CUDA(cudaEventElapsedTime(&milliseconds, start_.get(), stop_.get()));
  return milliseconds * 1e-3;
}

}  // namespace molvolt::cuda
