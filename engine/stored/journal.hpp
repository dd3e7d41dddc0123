#pragma once

#include <filesystem>
#include <fstream>
#include <functional>
#include <optional>

#include "compute/io/json.hpp"
#include "compute/platform/path_lock.hpp"

namespace molvolt {

constexpr int kJournalVersion = 1;

// A Journal keeps a batch's finished rows in a file, so that a run that was killed can go on. Each record is its
// length and its CRC-32, as two 32-bit numbers, and then so many bytes of CBOR. The first has the format, its version
// and the settings.
class Journal {
 public:
  // Passes on each whole record that the file has, and drops one that a kill has cut off. Throws if the file has rows
  // of other settings, or if another run has it open.
  Journal(std::filesystem::path path, const Json& settings, const std::function<void(const Json&)>& take);

  void append(std::string_view cbor);
  void remove();

 private:
  std::filesystem::path path_;
  std::optional<PathLock> lock_;
  std::ofstream out_;
};

std::string cbor_of(const Json& json);

}  // namespace molvolt
