#pragma once

#include <cuda_runtime_api.h>

#include <memory>

#include "compute/core/mesh.hpp"

namespace molvolt::cuda {

std::unique_ptr<Mesher> make_mesher(cudaStream_t stream);

}  // namespace molvolt::cuda
