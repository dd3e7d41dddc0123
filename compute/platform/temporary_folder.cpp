#include "compute/platform/temporary_folder.hpp"

#include <cerrno>
#include <cstdlib>
#include <system_error>

namespace molvolt {

TemporaryFolder::TemporaryFolder() {
  if (mkdtemp(path_.data()) == nullptr) throw std::system_error(errno, std::generic_category(), path_);
}

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

}  // namespace molvolt
