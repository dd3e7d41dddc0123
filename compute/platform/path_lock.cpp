#include "compute/platform/path_lock.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <cerrno>
#include <utility>

namespace molvolt {

PathLock::PathLock(const std::filesystem::path& path)
    : descriptor_(open(path.c_str(), O_RDONLY | O_CLOEXEC)),
      is_held_(flock(descriptor_, LOCK_EX | LOCK_NB) == 0),
      is_taken_(!is_held_ && errno == EWOULDBLOCK) {}

PathLock::PathLock(PathLock&& other) noexcept
    : descriptor_(std::exchange(other.descriptor_, -1)),
      is_held_(std::exchange(other.is_held_, false)),
      is_taken_(other.is_taken_) {}

PathLock::~PathLock() {
  if (descriptor_ >= 0) close(descriptor_);
}

}  // namespace molvolt
