#pragma once

#include <memory>

#include "compute/cuda/runtime.hpp"
#include "compute/ops/pb_kernels.hpp"

namespace molvolt::cuda {

std::unique_ptr<PbKernels> make_pb_kernels(cudaStream_t stream);

// These are in pb_ops.cu.
void apply(const PbItemOp& op, Index items, cudaStream_t stream);
void apply(const PbNodeOp& op, const Vec3<int>& shape, cudaStream_t stream);

}  // namespace molvolt::cuda
