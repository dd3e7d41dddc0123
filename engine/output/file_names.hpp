#pragma once

#include <filesystem>

namespace molvolt {

bool is_same_file(const std::filesystem::path& first, const std::filesystem::path& second);  // which need not exist

// Throws UsageError if two outputs are one file.
void require_distinct(const std::filesystem::path& first, const std::filesystem::path& second);

}  // namespace molvolt
