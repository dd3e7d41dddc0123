#pragma once

#include <filesystem>

namespace molvolt {

// A FolderLock tries, without waiting, to take a folder for itself. It holds the folder until it is destroyed or its
// process dies. Only other FolderLocks are kept out.
class FolderLock {
 public:
  explicit FolderLock(const std::filesystem::path& folder);
  FolderLock(FolderLock&& other) noexcept;
  FolderLock& operator=(FolderLock&&) = delete;
  ~FolderLock();

  bool is_held() const { return is_held_; }

 private:
  int descriptor_;
  bool is_held_;
};

}  // namespace molvolt
