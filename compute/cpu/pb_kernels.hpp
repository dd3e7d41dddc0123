#pragma once

#include <memory>

#include "compute/cpu/thread_pool.hpp"
#include "compute/ops/pb_kernels.hpp"

namespace molvolt::cpu {

std::unique_ptr<PbKernels> make_pb_kernels(ThreadPool& pool);

}  // namespace molvolt::cpu
