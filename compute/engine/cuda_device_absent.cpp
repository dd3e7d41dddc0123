// Takes the place of cuda_device.cpp in a build without CUDA.
#include "compute/engine/cuda_device.hpp"

namespace molvolt {

CudaSearch open_cuda_device() { return {.why_not = "this molvolt was built without CUDA"}; }

}  // namespace molvolt
