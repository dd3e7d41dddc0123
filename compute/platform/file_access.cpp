#include "compute/platform/file_access.hpp"

#include <unistd.h>

#include <cerrno>

namespace molvolt {
namespace fs = std::filesystem;
namespace {

std::error_code check_access(const fs::path& path, int mode) {
  return access(path.c_str(), mode) == 0 ? std::error_code() : std::error_code(errno, std::generic_category());
}

}  // namespace

bool is_stream(const fs::path& path) {
  std::error_code ignored;
  return fs::is_other(path, ignored);
}

std::error_code check_read(const fs::path& file) { return check_access(file, R_OK); }
std::error_code check_overwrite(const fs::path& file) { return check_access(file, W_OK); }

// With the final slash, a file in the folder's place is an error.
std::error_code check_create_in(const fs::path& folder) { return check_access(folder / "", W_OK | X_OK); }

bool can_write_or_create_folder(const fs::path& folder) {
  fs::path nearest = fs::absolute(folder);
  for (std::error_code ignored; !fs::exists(nearest, ignored) && nearest.has_relative_path();)
    nearest = nearest.parent_path();
  return !check_create_in(nearest);
}

}  // namespace molvolt
