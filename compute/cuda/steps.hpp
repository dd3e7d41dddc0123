#pragma once

#include "compute/cuda/runtime.hpp"

namespace molvolt {
struct Step;
}

namespace molvolt::cuda {

void apply(const Step& step, Index count, cudaStream_t stream);

}  // namespace molvolt::cuda
