#pragma once

#include <bit>
#include <cstdint>

namespace molvolt {

inline std::uint32_t from_big_endian(std::uint32_t bits) {
  return std::endian::native == std::endian::big ? bits : __builtin_bswap32(bits);
}

inline std::uint64_t from_big_endian(std::uint64_t bits) {
  return std::endian::native == std::endian::big ? bits : __builtin_bswap64(bits);
}

}  // namespace molvolt
