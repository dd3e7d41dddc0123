#pragma once

#include <cuda_runtime_api.h>

#include <algorithm>
#include <memory>
#include <source_location>
#include <span>
#include <type_traits>
#include <vector>

#include "compute/core/vec3.hpp"

// Checked calls to the CUDA runtime, and owners for its handles.
namespace molvolt::cuda {

// Throws, naming the call and its place, unless it succeeded.
void check(cudaError_t result, const char* call, std::source_location where = std::source_location::current());

#define MOLVOLT_CUDA(call) ::molvolt::cuda::check(call, #call)

// For destructors, which cannot throw: a failure is printed.
void report_failed_release(cudaError_t result) noexcept;

// A Release is the deleter of an Owner. It frees a CUDA handle, and prints any failure.
template <auto release>
struct Release {
  template <class Handle>
  void operator()(Handle handle) const {
    report_failed_release(release(handle));
  }
};

template <class Handle, auto release>
using Owner = std::unique_ptr<std::remove_pointer_t<Handle>, Release<release>>;

using Stream = Owner<cudaStream_t, cudaStreamDestroy>;
using Event = Owner<cudaEvent_t, cudaEventDestroy>;
using Memory = Owner<void*, cudaFree>;
using PinnedMemory = Owner<void*, cudaFreeHost>;

Stream make_stream();  // one that never waits for other streams
Event make_event(unsigned flags = cudaEventDefault);
Memory allocate(Index bytes);
PinnedMemory allocate_pinned(Index bytes);  // host memory that kernels can write to

// Copies between any two memories. Returns when the copy, and all before it on the stream, is done.
void copy(void* to, const void* from, Index bytes, cudaStream_t stream);

// A Timer measures the seconds on the GPU's clock for what `work` puts on a stream, and waits for that work.
class Timer {
 public:
  template <class Work>
  double time(cudaStream_t stream, const Work& work) {
    MOLVOLT_CUDA(cudaEventRecord(start_.get(), stream));
    work();
    return stop(stream);
  }

 private:
  double stop(cudaStream_t stream);
  Event start_ = make_event(), stop_ = make_event();
};

// An Array owns elements in the GPU's memory.
template <class T>
class Array {
 public:
  Array() = default;
  explicit Array(Index size) : memory_(allocate(size * Index{sizeof(T)})), size_(size) {}
  Array(std::span<const T> values, cudaStream_t stream) : Array(std::ssize(values)) { upload(values, stream); }

  T* data() const { return static_cast<T*>(memory_.get()); }
  Index size() const { return size_; }
  Index bytes() const { return size_ * Index{sizeof(T)}; }

  // Growing loses the elements.
  T* room_for(Index size) {
    if (size > size_) {
      *this = {};
      *this = Array(size);
    }
    return data();
  }

  void clear(cudaStream_t stream) { MOLVOLT_CUDA(cudaMemsetAsync(data(), 0, bytes(), stream)); }
  void upload(std::span<const T> values, cudaStream_t stream) { copy(data(), values.data(), bytes(), stream); }

  std::vector<T> download(cudaStream_t stream) const {
    std::vector<T> values(size_);
    copy(values.data(), data(), bytes(), stream);
    return values;
  }

 private:
  Memory memory_;
  Index size_ = 0;
};

}  // namespace molvolt::cuda
