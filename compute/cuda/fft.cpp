#include "compute/cuda/fft.hpp"

#include <cufft.h>
#include <fmt/format.h>

#include <algorithm>
#include <cstdio>
#include <stdexcept>

#include "compute/cpu/fft.hpp"
#include "compute/cuda/runtime.hpp"
#include "compute/platform/host.hpp"
#include "compute/platform/optional_libraries.hpp"

namespace molvolt::cuda {
namespace {

void check(cufftResult result, const char* call) {
  if (result == CUFFT_SUCCESS) return;
  MOLVOLT_CUDA(cudaPeekAtLastError());  // which names the cause, if it is the GPU's
  throw std::runtime_error(fmt::format("{} failed with cuFFT's error {}", call, static_cast<int>(result)));
}

#define MOLVOLT_CUFFT(name, ...) check(reinterpret_cast<decltype(&(name))>(kCufft.find(#name))(__VA_ARGS__), #name)

// A CuFft transforms with cuFFT, which is loaded at run time.
class CuFft final : public StreamFft {
 public:
  explicit CuFft(const Vec3<int>& shape) : forward_(shape, CUFFT_R2C), backward_(shape, CUFFT_C2R) {}

  void forward(float* values, Wave<float>* waves) override {
    MOLVOLT_CUFFT(cufftSetStream, forward_.handle, stream);
    MOLVOLT_CUFFT(cufftExecR2C, forward_.handle, values, reinterpret_cast<cufftComplex*>(waves));
  }

  void backward(Wave<float>* waves, float* values) override {
    MOLVOLT_CUFFT(cufftSetStream, backward_.handle, stream);
    MOLVOLT_CUFFT(cufftExecC2R, backward_.handle, reinterpret_cast<cufftComplex*>(waves), values);
  }

 private:
  // A Plan owns one cuFFT plan.
  struct Plan {
    Plan(const Vec3<int>& shape, cufftType type) {
      MOLVOLT_CUFFT(cufftPlan3d, &handle, shape.x, shape.y, shape.z, type);
    }
    Plan(const Plan&) = delete;
    Plan& operator=(const Plan&) = delete;
    ~Plan() {
      try {
        MOLVOLT_CUFFT(cufftDestroy, handle);
      } catch (const std::exception& error) {
        std::fprintf(stderr, "molvolt: %s\n", error.what());
      }
    }
    cufftHandle handle = 0;
  };

  Plan forward_, backward_;
};

// A HostFft stands in where cuFFT is missing. On the stream, it copies to the host, transforms there and copies back.
class HostFft final : public StreamFft {
 public:
  explicit HostFft(const Vec3<int>& shape)
      : value_bytes_(count_of(shape) * Index{sizeof(float)}),
        wave_bytes_(count_of(spectrum_of(shape)) * Index{sizeof(Wave<float>)}),
        fft_(cpu::make_fft(pool_, shape)) {}

  void forward(float* values, Wave<float>* waves) override {
    queue_copy(this->values(), values, value_bytes_);
    queue([](void* self) { static_cast<HostFft*>(self)->transform(true); });
    queue_copy(waves, this->waves(), wave_bytes_);
  }

  void backward(Wave<float>* waves, float* values) override {
    queue_copy(this->waves(), waves, wave_bytes_);
    queue([](void* self) { static_cast<HostFft*>(self)->transform(false); });
    queue_copy(values, this->values(), value_bytes_);
  }

 private:
  float* values() const { return static_cast<float*>(values_.get()); }
  Wave<float>* waves() const { return static_cast<Wave<float>*>(waves_.get()); }
  void transform(bool forward) { forward ? fft_->forward(values(), waves()) : fft_->backward(waves(), values()); }
  void queue(cudaHostFn_t work) { MOLVOLT_CUDA(cudaLaunchHostFunc(stream, work, this)); }
  void queue_copy(void* to, const void* from, Index bytes) {
    MOLVOLT_CUDA(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, stream));
  }

  Index value_bytes_, wave_bytes_;
  static constexpr int kMostThreads = 8;  // a lattice is too small for more
  cpu::ThreadPool pool_{std::min(kMostThreads, usable_cores())};
  std::unique_ptr<Fft> fft_;
  // Freeing these waits for the stream, so they are declared last, to be destroyed first.
  PinnedMemory values_ = allocate_pinned(value_bytes_), waves_ = allocate_pinned(wave_bytes_);
};

}  // namespace

std::unique_ptr<StreamFft> make_fft(const Vec3<int>& shape, cudaStream_t stream) {
  std::unique_ptr<StreamFft> fft;
  if (kCufft.is_there()) {
    fft = std::make_unique<CuFft>(shape);
  } else {
    fft = std::make_unique<HostFft>(shape);
  }
  fft->stream = stream;
  return fft;
}

}  // namespace molvolt::cuda
