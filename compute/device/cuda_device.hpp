#pragma once

#include <memory>
#include <string>

#include "compute/device/device.hpp"

namespace molvolt {

// A CudaSearch is the result of looking for a GPU: the device, or else why there is none.
struct CudaSearch {
  std::unique_ptr<Device> device;
  std::string why_not;
};

std::string describe_cuda_driver();  // empty if there is none
int count_cuda_devices();
CudaSearch open_cuda_device(int number = 0);  // it becomes the calling thread's current GPU

// Copies to the host from the memory of any GPU, after all that is queued on CUDA's default stream. Any thread may.
void copy_from_gpu(void* to, const void* from, Index bytes, int number);

}  // namespace molvolt
