// Takes the place of cuda_device.cpp in a build without CUDA.
#include "compute/device/cuda_device.hpp"

namespace molvolt {

std::string describe_cuda_driver() { return ""; }
int count_cuda_devices() { return 0; }

CudaSearch open_cuda_device(int /*number*/) { return {.why_not = "this molvolt was built without CUDA"}; }

void copy_from_gpu(void* /*to*/, const void* /*from*/, Index /*bytes*/, int number) {
  throw std::runtime_error("an array is on a GPU, but " + open_cuda_device(number).why_not);
}

}  // namespace molvolt
