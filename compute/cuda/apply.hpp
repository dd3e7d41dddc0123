#pragma once

#include "compute/cuda/runtime.hpp"

namespace molvolt {
struct DeviceOp;
}

namespace molvolt::cuda {

void apply(const DeviceOp& op, Index count, cudaStream_t stream);

}  // namespace molvolt::cuda
