#include "compute/io/output_file.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <cerrno>
#include <fstream>
#include <system_error>

#include "compute/model/errors.hpp"

namespace molvolt {
namespace fs = std::filesystem;
namespace {

[[noreturn]] void refuse(const fs::path& path, int error) {
  throw InputError(path.string(), "cannot be written: " + std::generic_category().message(error));
}

// A pipe or a device, such as /dev/stdout, is written to; a rename would replace it.
bool is_stream(const fs::path& path) {
  std::error_code ignored;
  return fs::is_other(path, ignored);
}

// Through any symbolic link, which is kept.
fs::path target_of(const fs::path& path) {
  std::error_code error;
  const fs::path target = fs::weakly_canonical(fs::absolute(path, error), error);
  if (error) refuse(path, error.value());
  return target;
}

void write_stream(const fs::path& to, const fs::path& name, const std::function<void(std::ostream&)>& write) {
  std::ofstream out(to, std::ios::binary);
  if (out) write(out);
  out.close();
  if (!out) refuse(name, errno);
}

}  // namespace

void require_writable(const fs::path& path) {
  if (is_stream(path)) return;
  const fs::path target = target_of(path);
  if (fs::is_directory(target)) refuse(path, EISDIR);
  if (access((target.parent_path() / "").c_str(), W_OK | X_OK) != 0) refuse(path, errno);
  if (fs::exists(target) && access(target.c_str(), W_OK) != 0) refuse(path, errno);
}

void write_file(const fs::path& path, const std::function<void(std::ostream&)>& write) {
  require_writable(path);
  if (is_stream(path)) {
    write_stream(path, path, write);
    return;
  }
  const fs::path target = target_of(path);
  const fs::path partial = target.parent_path() / fmt::format(".molvolt-{}.partial", getpid());
  try {
    write_stream(partial, path, write);
    if (fs::exists(target)) fs::permissions(partial, fs::status(target).permissions());
    fs::rename(partial, target);
  } catch (...) {
    std::error_code ignored;
    fs::remove(partial, ignored);
    throw;
  }
}

}  // namespace molvolt
