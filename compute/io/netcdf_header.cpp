// The header is three lists: dimensions, attributes and variables ("The NetCDF Classic Format Specification").
#include "compute/io/netcdf_header.hpp"

#include <endian.h>

#include <array>
#include <fstream>

#include "compute/model/vec3.hpp"

namespace molvolt {

bool is_sound_netcdf(const std::filesystem::path& path) {
  std::ifstream in(path, std::ios::binary);
  const auto size = static_cast<Index>(std::filesystem::file_size(path));
  const auto word = [&](Index most = UINT32_MAX) {
    std::uint32_t value = 0;
    in.read(reinterpret_cast<char*>(&value), sizeof value);
    if (be32toh(value) > most) in.setstate(std::ios::failbit);
    return in ? Index{be32toh(value)} : 0;
  };
  const auto skip_values = [&](Index bytes_each) { in.ignore(4 * ceil_div(word(size / bytes_each) * bytes_each, 4)); };
  const auto list = [&](const auto& rest_of_item) {
    word();  // its tag
    const Index count = word(size);
    for (Index n = 0; n < count && in; ++n) {
      skip_values(1);  // the name
      rest_of_item();
    }
    return count;
  };
  constexpr std::array kBytesOfType{1, 1, 1, 2, 4, 4, 8};
  const auto attribute = [&] { skip_values(kBytesOfType[word(kBytesOfType.size() - 1)]); };

  const bool has_long_offsets = word() % 256 == 2;
  word();  // the number of frames
  const Index dimensions = list([&] { word(size); });
  list(attribute);
  list([&] {
    for (Index left = word(dimensions); left > 0; --left) word(dimensions - 1);
    list(attribute);
    word(kBytesOfType.size() - 1);
    for (int words = has_long_offsets ? 3 : 2; words > 0; --words) word();  // its size and place
  });
  return in.good();
}

}  // namespace molvolt
