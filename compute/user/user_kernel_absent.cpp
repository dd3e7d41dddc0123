// Stands in for the files that need CUDA, in a build without it.
#include "compute/user/user_kernel.hpp"

namespace molvolt::user {

void serve_sandbox() {}
void add_user_kernel(Devices& /*devices*/, const std::shared_ptr<const KernelFile>& /*file*/) {}

}  // namespace molvolt::user
