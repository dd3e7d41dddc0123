#pragma once

#include <filesystem>
#include <span>

namespace molvolt {

bool is_same_file(const std::filesystem::path& first, const std::filesystem::path& second);  // which need not exist

// Throws UsageError if two outputs are one file.
void require_distinct(const std::filesystem::path& first, const std::filesystem::path& second);

// Refuses an output that would take the place of one of the inputs.
void require_no_input(const std::filesystem::path& output, std::span<const std::filesystem::path> inputs);

}  // namespace molvolt
