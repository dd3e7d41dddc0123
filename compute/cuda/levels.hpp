#pragma once

#include <memory>

#include "compute/cuda/runtime.hpp"
#include "compute/physics/levels.hpp"

namespace molvolt::cuda {

std::unique_ptr<LevelKernels> make_level_kernels(cudaStream_t stream);

}  // namespace molvolt::cuda
