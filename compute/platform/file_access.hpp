#pragma once

#include <filesystem>
#include <system_error>

namespace molvolt {

bool is_stream(const std::filesystem::path& path);  // a pipe or a device, such as /dev/stdout

// Each of these gives the reason why this process may not do so, or no error if it may.
std::error_code check_read(const std::filesystem::path& file);
std::error_code check_overwrite(const std::filesystem::path& file);
std::error_code check_create_in(const std::filesystem::path& folder);

// Whether the folder can be written, or, if it does not exist yet, its nearest parent that does.
bool can_write_or_create_folder(const std::filesystem::path& folder);

}  // namespace molvolt
