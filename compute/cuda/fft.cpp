#include "compute/cuda/fft.hpp"

#include <cufft.h>
#include <dlfcn.h>
#include <fmt/format.h>

#include <stdexcept>

namespace molvolt::cuda {
namespace {

// cuFFT is large, and is loaded only if it is used.
void* find_in_cufft(const char* name) {
  static void* const library = dlopen("libcufft.so.12", RTLD_NOW);
  void* function = library == nullptr ? nullptr : dlsym(library, name);
  if (function == nullptr)
    throw std::runtime_error(
        "a periodic box on the GPU needs cuFFT (libcufft.so.12), which was not found; --backend cpu does not");
  return function;
}

void check(cufftResult result, const char* call) {
  if (result != CUFFT_SUCCESS)
    throw std::runtime_error(fmt::format("{} failed with cuFFT's error {}", call, static_cast<int>(result)));
}

#define MOLVOLT_CUFFT(name, ...) check(reinterpret_cast<decltype(&(name))>(find_in_cufft(#name))(__VA_ARGS__), #name)

}  // namespace

CuFft::Plan::Plan(const Vec3<int>& shape, bool forward) {
  MOLVOLT_CUFFT(cufftPlan3d, &handle, shape.x, shape.y, shape.z, forward ? CUFFT_R2C : CUFFT_C2R);
}

CuFft::Plan::~Plan() {
  try {
    MOLVOLT_CUFFT(cufftDestroy, handle);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "molvolt: %s\n", error.what());
  }
}

void CuFft::forward(float* values, Wave<float>* waves) {
  MOLVOLT_CUFFT(cufftSetStream, forward_.handle, stream);
  MOLVOLT_CUFFT(cufftExecR2C, forward_.handle, values, reinterpret_cast<cufftComplex*>(waves));
}

void CuFft::backward(Wave<float>* waves, float* values) {
  MOLVOLT_CUFFT(cufftSetStream, backward_.handle, stream);
  MOLVOLT_CUFFT(cufftExecC2R, backward_.handle, reinterpret_cast<cufftComplex*>(waves), values);
}

}  // namespace molvolt::cuda
