#pragma once

#include <string>

#include "compute/core/sum_job.hpp"
#include "compute/platform/child_process.hpp"

namespace molvolt::user {

// A Sandbox runs a user's kernel in a second copy of this program. If the kernel faults or hangs, only that process's
// CUDA context is lost.
class Sandbox {
 public:
  Sandbox();

  // The job is in the host's memory. Returns the kernel's seconds. After a KernelFault the sandbox is of no more use.
  double run(const std::string& cubin, const SumJob& job, const LaunchSettings& launch);

 private:
  ChildProcess process_;
};

}  // namespace molvolt::user
