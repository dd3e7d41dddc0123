#pragma once

#include <filesystem>
#include <fstream>
#include <functional>
#include <optional>
#include <span>

#include "compute/platform/path_lock.hpp"
#include "compute/platform/unfinished_file.hpp"

namespace molvolt {

// An OutputFile is written beside its target and renamed by commit(), so that a failure leaves the old file as it was.
class OutputFile {
 public:
  // A Mark records how much of a file had been written, so that a resumed run can go on from there.
  struct Mark {
    std::uintmax_t bytes = 0;
    unsigned long tail_checksum = 0;
  };

  explicit OutputFile(std::filesystem::path path);
  // This form writes to NAME.partial, which outlives a failure or a kill. It goes on from the mark, in that file or in
  // a copy of the finished one.
  OutputFile(std::filesystem::path path, const Mark& from);
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;

  const std::filesystem::path& path() const { return path_; }
  void write(const std::function<void(std::ostream&)>& more);
  Mark mark();  // flushes first
  void commit() { commit_as(path_); }
  void commit_as(const std::filesystem::path& path);  // under another name in the same folder

 private:
  std::filesystem::path path_;
  std::filesystem::path partial_;             // empty for a pipe or a device, which is written to directly
  std::optional<UnfinishedFile> unfinished_;  // empty for a file that outlives a failure
  std::optional<PathLock> lock_;              // on that one
  std::ofstream out_;
};

unsigned long checksum_of(std::span<const char> bytes);  // CRC-32

// The folder for an output's unfinished parts: its own, or the temporary folder if it is a pipe or a device.
std::filesystem::path folder_of(const std::filesystem::path& output);

void write_file(const std::filesystem::path& path, const std::function<void(std::ostream&)>& write);

// Throws now what writing would throw for want of a place to write, before long work is wasted.
void require_writable(const std::filesystem::path& path);
// The same, and that the name has this extension. `what` is for the message.
void require_extension(const char* what, const std::filesystem::path& path, const char* extension);

}  // namespace molvolt
