#pragma once

#include <string>

#include "compute/core/sum_job.hpp"

namespace molvolt::user {

// Compiles a user's kernel with NVRTC, which needs no GPU, and returns the cubin. Throws a KernelFault that names the
// file and the line.
std::string compile(const std::string& file, const std::string& source, PairLaw law, const LaunchSettings& launch,
                    int architecture);

}  // namespace molvolt::user
