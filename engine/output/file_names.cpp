#include "engine/output/file_names.hpp"

#include "compute/core/errors.hpp"

namespace molvolt {

bool is_same_file(const std::filesystem::path& first, const std::filesystem::path& second) {
  std::error_code ignored;
  const auto plain = [&](const std::filesystem::path& path) {
    return weakly_canonical(absolute(path, ignored), ignored);
  };
  return equivalent(first, second, ignored) ||
         (!first.empty() && !plain(first).empty() && plain(first) == plain(second));
}

void require_distinct(const std::filesystem::path& first, const std::filesystem::path& second) {
  if (is_same_file(first, second)) throw UsageError(first.string() + " is named for two outputs");
}

}  // namespace molvolt
