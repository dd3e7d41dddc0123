#pragma once

#include <filesystem>

namespace molvolt {

// A file that is gone when this is, or when the process dies, unless it has been given its name. Where the file system
// allows, it has no name until then, and not even a kill leaves it behind. Elsewhere, as on NFS and Lustre, it has a
// hidden one, which remove_unfinished_files_on_signals covers.
class UnfinishedFile {
 public:
  explicit UnfinishedFile(const std::filesystem::path& folder);  // throws std::system_error
  UnfinishedFile(const UnfinishedFile&) = delete;
  UnfinishedFile& operator=(const UnfinishedFile&) = delete;
  ~UnfinishedFile();

  const std::filesystem::path& path() const { return path_; }  // to open it by
  void become(const std::filesystem::path& name);              // in the same folder

 private:
  std::filesystem::path hidden_, path_;
  int descriptor_;
};

// On Ctrl-C, a hang-up or a request to terminate. The signal then takes its course.
void remove_unfinished_files_on_signals();

}  // namespace molvolt
