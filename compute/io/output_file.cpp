#include "compute/io/output_file.hpp"

#include <fmt/format.h>
#include <zlib-ng.h>

#include <cerrno>
#include <system_error>
#include <utility>

#include "compute/core/errors.hpp"
#include "compute/core/text.hpp"
#include "compute/platform/file_access.hpp"

namespace molvolt {
namespace fs = std::filesystem;
namespace {

[[noreturn]] void refuse(const fs::path& path, int error) {
  throw InputError(path.string(), "cannot be written: " + std::generic_category().message(error));
}

// The file that a path leads to through any symbolic links. Replacing that file leaves the links in place.
fs::path target_of(const fs::path& path) {
  std::error_code error;
  const fs::path target = fs::weakly_canonical(fs::absolute(path, error), error);
  if (error) refuse(path, error.value());
  return target;
}

// The checksum of the last bytes before `end`. It leaves out the file's first 16, where a DCD's count of frames
// changes.
unsigned long tail_checksum(const fs::path& path, std::uintmax_t end) {
  const std::uintmax_t size = std::min<std::uintmax_t>(end - std::min<std::uintmax_t>(end, 16), 4096);
  std::string bytes(size, '\0');
  std::ifstream(path, std::ios::binary)
      .seekg(static_cast<std::streamoff>(end - size))
      .read(bytes.data(), std::ssize(bytes));
  return checksum_of(bytes);
}

}  // namespace

unsigned long checksum_of(std::span<const char> bytes) {
  return zng_crc32_z(0, reinterpret_cast<const std::uint8_t*>(bytes.data()), bytes.size());
}

fs::path folder_of(const fs::path& output) {
  return is_stream(output) ? fs::temp_directory_path() : target_of(output).parent_path();
}

void require_writable(const fs::path& path) {
  if (is_stream(path)) return;
  const fs::path target = target_of(path);
  if (fs::is_directory(target)) refuse(path, EISDIR);
  if (const std::error_code error = check_create_in(target.parent_path())) refuse(path, error.value());
  if (!fs::exists(target)) return;
  if (const std::error_code error = check_overwrite(target)) refuse(path, error.value());
}

OutputFile::OutputFile(fs::path path) : path_(std::move(path)) {
  require_writable(path_);
  try {
    if (!is_stream(path_)) partial_ = unfinished_.emplace(folder_of(path_)).path();
  } catch (const std::system_error& error) {
    refuse(path_, error.code().value());
  }
  out_.open(partial_.empty() ? path_ : partial_, std::ios::binary);
  if (!out_) refuse(path_, errno);
}

OutputFile::OutputFile(fs::path path, const Mark& from)
    : path_(std::move(path)), partial_(target_of(path_) += ".partial") {
  require_writable(path_);
  const auto reaches_mark = [&](const fs::path& file) {
    return fs::is_regular_file(file) && fs::file_size(file) >= from.bytes &&
           tail_checksum(file, from.bytes) == from.tail_checksum;
  };
  if (from.bytes > 0 && !reaches_mark(partial_) && !reaches_mark(path_))
    throw InputError(path_.string(), "the run cannot go on: what it had written here is gone or changed");
  if (!std::ofstream(partial_, std::ios::app)) refuse(path_, errno);
  if (lock_.emplace(partial_).is_taken()) throw InputError(path_.string(), "another run is writing this file");
  if (from.bytes > 0) {
    if (!reaches_mark(partial_)) fs::copy_file(path_, partial_, fs::copy_options::overwrite_existing);
    fs::resize_file(partial_, from.bytes);
  }
  out_.open(partial_, from.bytes > 0 ? std::ios::binary | std::ios::in | std::ios::ate : std::ios::binary);
  if (!out_) refuse(path_, errno);
}

OutputFile::Mark OutputFile::mark() {
  if (!out_.flush()) refuse(path_, errno);
  return {fs::file_size(partial_), tail_checksum(partial_, fs::file_size(partial_))};
}

void OutputFile::write(const std::function<void(std::ostream&)>& more) {
  more(out_);
  if (!out_) refuse(path_, errno);
}

void OutputFile::commit_as(const fs::path& path) {
  out_.close();
  if (!out_) refuse(path, errno);
  if (partial_.empty()) return;
  const fs::path target = target_of(path);
  if (fs::exists(target)) fs::permissions(partial_, fs::status(target).permissions());
  try {
    unfinished_ ? unfinished_->make_current(target) : fs::rename(partial_, target);
  } catch (const std::system_error& error) {
    refuse(path, error.code().value());
  }
}

void write_file(const fs::path& path, const std::function<void(std::ostream&)>& write) {
  OutputFile file(path);
  file.write(write);
  file.commit();
}

void require_extension(const char* what, const fs::path& path, const char* extension) {
  if (in_capitals(path.extension().string()) != in_capitals(extension))
    throw UsageError(fmt::format("{} {}: the name must end in {}", what, path.string(), extension));
  require_writable(path);
}

}  // namespace molvolt
