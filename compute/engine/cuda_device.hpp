#pragma once

#include <memory>
#include <string>

#include "compute/engine/device.hpp"

namespace molvolt {

struct CudaSearch {
  std::unique_ptr<Device> device;
  std::string why_not;  // where there is none
};

CudaSearch open_cuda_device();

}  // namespace molvolt
