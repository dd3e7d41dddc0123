#pragma once

#include <filesystem>

namespace molvolt {

// A PathLock tries, without waiting, to take a file or a folder for itself. It holds that until it is destroyed or its
// process dies. Only other PathLocks are kept out.
class PathLock {
 public:
  explicit PathLock(const std::filesystem::path& path);
  PathLock(PathLock&& other) noexcept;
  PathLock& operator=(PathLock&&) = delete;
  ~PathLock();

  bool is_held() const { return is_held_; }
  bool is_taken() const { return is_taken_; }  // by another; some file systems have no locks, and then neither holds

 private:
  int descriptor_;
  bool is_held_, is_taken_;
};

}  // namespace molvolt
