#pragma once

#include <sys/types.h>

#include <span>
#include <string>

#include "compute/core/sum_job.hpp"

// A user's kernel runs in a second copy of this program. If it faults or hangs, only that process's CUDA context is
// lost.
namespace molvolt::user {

class Sandbox {
 public:
  Sandbox();
  Sandbox(const Sandbox&) = delete;
  Sandbox& operator=(const Sandbox&) = delete;
  ~Sandbox();

  // The job is in the host's memory. Returns the kernel's seconds. After a KernelFault the sandbox is of no more use.
  double run(const std::string& cubin, const SumJob& job, const LaunchSettings& launch);

 private:
  int socket_ = -1;
  pid_t process_ = -1;
};

}  // namespace molvolt::user
