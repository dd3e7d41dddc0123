#pragma once

#include "compute/cuda/runtime.hpp"
#include "compute/ops/level_ops.hpp"

namespace molvolt::cuda {

// Queues all of a sweep. Each output adds its taps in their order, whatever the sweep's shape.
void sweep(const Sweep& work, cudaStream_t stream);

}  // namespace molvolt::cuda
