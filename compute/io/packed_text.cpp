#include "compute/io/packed_text.hpp"

#include <zlib-ng.h>

#include <boost/beast/core/detail/base64.hpp>
#include <cstdint>
#include <stdexcept>
#include <vector>

namespace molvolt {

std::string packed_as_text(std::span<const std::byte> bytes) {
  namespace base64 = boost::beast::detail::base64;
  std::size_t size = zng_compressBound(bytes.size());
  std::vector<std::uint8_t> packed(size);
  if (zng_compress(packed.data(), &size, reinterpret_cast<const std::uint8_t*>(bytes.data()), bytes.size()) != Z_OK)
    throw std::runtime_error("the picture's data could not be packed");
  std::string text(base64::encoded_size(size), 0);
  base64::encode(text.data(), packed.data(), size);
  return text;
}

}  // namespace molvolt
