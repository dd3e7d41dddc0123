#pragma once

#include <span>
#include <string>

namespace molvolt {

// The bytes in zlib's format, and that in Base64: the form in which a web page can carry and unpack them.
std::string packed_as_text(std::span<const std::byte> bytes);

}  // namespace molvolt
