#pragma once

#include <filesystem>
#include <string>

namespace molvolt {

// A TemporaryFolder is a new folder in the system's temporary one. It is removed, with all that it holds, when the
// object goes out of scope.
class TemporaryFolder {
 public:
  TemporaryFolder();  // throws std::system_error
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;
  ~TemporaryFolder();

  std::filesystem::path path() const { return path_; }

 private:
  std::string path_ = std::filesystem::temp_directory_path() / "molvolt-XXXXXX";
};

}  // namespace molvolt
