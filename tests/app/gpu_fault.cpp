// Preloaded into molvolt, this makes a kernel fault in its CUDA context when the file that MOLVOLT_FAULT_ON names
// appears.
#include <cuda.h>
#include <dlfcn.h>
#include <unistd.h>

#include <cstdlib>
#include <thread>

namespace {

#define DRIVER(name) reinterpret_cast<decltype(&(name))>(dlsym(dlopen("libcuda.so.1", RTLD_NOW), #name))

[[gnu::constructor]] void wait_to_fault() {
  const char* sign = std::getenv("MOLVOLT_FAULT_ON");
  if (sign == nullptr) return;
  std::thread([sign] {
    while (access(sign, F_OK) != 0) usleep(50'000);
    CUcontext context = nullptr;
    CUmodule module = nullptr;
    CUfunction kernel = nullptr;
    if (DRIVER(cuDevicePrimaryCtxRetain)(&context, 0) != CUDA_SUCCESS ||
        DRIVER(cuCtxSetCurrent)(context) != CUDA_SUCCESS ||
        DRIVER(cuModuleLoadData)(&module, ".version 7.0\n.target sm_75\n.address_size 64\n.entry fault() { trap; }") !=
            CUDA_SUCCESS ||
        DRIVER(cuModuleGetFunction)(&kernel, module, "fault") != CUDA_SUCCESS ||
        DRIVER(cuLaunchKernel)(kernel, 1, 1, 1, 1, 1, 1, 0, CU_STREAM_PER_THREAD, nullptr, nullptr) != CUDA_SUCCESS)
      std::abort();
  }).detach();
}

}  // namespace
