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

void require_no_input(const std::filesystem::path& output, std::span<const std::filesystem::path> inputs) {
  std::error_code ignored;
  if (!is_regular_file(output, ignored)) return;
  for (const std::filesystem::path& input : inputs)
    if (is_same_file(output, input))
      throw UsageError(output.string() + " is an input, so it is not overwritten; name another file");
}

}  // namespace molvolt
