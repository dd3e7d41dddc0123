#pragma once

#include <vector>

#include "compute/cuda/sum.hpp"
#include "compute/device/kernel_table.hpp"

namespace molvolt {

// The CUDA rungs of the ladder, for this card and stream. Both must outlive them.
std::vector<KernelVariant> cuda_kernels(const cudaDeviceProp& card, cudaStream_t stream);

}  // namespace molvolt
