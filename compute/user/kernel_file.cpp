#include <fmt/format.h>

#include <utility>

#include "compute/io/line_reader.hpp"
#include "compute/user/user_kernel.hpp"

namespace molvolt::user {

void KernelFile::open(const std::filesystem::path& path) {
  constexpr std::size_t kMaxBytes = 1 << 20;
  std::error_code ignored;
  const auto saved = std::filesystem::last_write_time(path, ignored);
  std::string source;
  for (LineReader reader(path); reader.next(); source += '\n') {
    source += reader.line();
    if (source.size() > kMaxBytes) reader.fail(fmt::format("a kernel's file may have {} MiB", kMaxBytes >> 20));
  }
  const std::scoped_lock lock(mutex_);
  text_ = {path, source, text_.revision + 1};
  saved_ = saved;
}

bool KernelFile::reload_if_saved() {
  std::unique_lock lock(mutex_);
  const std::filesystem::path path = text_.path;
  std::error_code missing;  // as it may be for a moment, while an editor saves it
  const auto saved = std::filesystem::last_write_time(path, missing);
  if (missing || std::exchange(saved_, saved) == saved) return false;
  lock.unlock();
  open(path);
  return true;
}

KernelFile::Text KernelFile::text() const {
  const std::scoped_lock lock(mutex_);
  return text_;
}

}  // namespace molvolt::user
