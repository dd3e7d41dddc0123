#pragma once

#include <cuda_runtime_api.h>

#include <memory>

#include "compute/core/dynamics.hpp"

namespace molvolt::cuda {

std::unique_ptr<Stepper> make_stepper(const System& system, cudaStream_t stream);

}  // namespace molvolt::cuda
