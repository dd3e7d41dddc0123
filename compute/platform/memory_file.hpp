#pragma once

#include <string>

namespace molvolt {

// A MemoryFile has a path but lives only in memory. It serves libraries that take nothing but a file's name.
class MemoryFile {
 public:
  MemoryFile();  // throws std::system_error
  MemoryFile(const MemoryFile&) = delete;
  MemoryFile& operator=(const MemoryFile&) = delete;
  ~MemoryFile();

  std::string path() const;

 private:
  int descriptor_;
};

}  // namespace molvolt
