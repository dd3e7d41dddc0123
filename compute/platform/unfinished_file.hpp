#pragma once

#include <filesystem>

namespace molvolt {

// An UnfinishedFile is a file being written, which is removed when the object is destroyed or the process dies, unless
// make_current() has given it its name. Where the file system allows, it has no name until then, and not even a kill
// leaves it behind. Elsewhere, as on NFS and Lustre, it has a hidden name, and relies on
// remove_unfinished_files_on_signals().
class UnfinishedFile {
 public:
  explicit UnfinishedFile(const std::filesystem::path& folder);  // throws std::system_error
  UnfinishedFile(const UnfinishedFile&) = delete;
  UnfinishedFile& operator=(const UnfinishedFile&) = delete;
  ~UnfinishedFile();

  const std::filesystem::path& path() const { return path_; }  // to open it by
  void make_current(const std::filesystem::path& name);        // which must be in the same folder

 private:
  std::filesystem::path hidden_, path_;
  int descriptor_;
};

// From now on Ctrl-C, a hang-up or a request to terminate removes the hidden files first, and then ends the process as
// it would have.
void remove_unfinished_files_on_signals();

}  // namespace molvolt
