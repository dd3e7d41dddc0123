#pragma once

#include <filesystem>
#include <functional>
#include <ostream>

namespace molvolt {

// Writes beside `path` and then renames, so that a failure leaves what was there.
void write_file(const std::filesystem::path& path, const std::function<void(std::ostream&)>& write);

// Throws now what write_file would throw for want of a place to write, before long work is wasted.
void require_writable(const std::filesystem::path& path);

}  // namespace molvolt
