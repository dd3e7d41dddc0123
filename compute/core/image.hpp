#pragma once

#include <cstdint>
#include <vector>

namespace molvolt {

struct Image {
  int width = 0, height = 0;
  std::vector<std::uint8_t> bytes;  // the bottom row first, as OpenGL gives it
  int channels = 3;                 // red, green, blue, and perhaps opacity
};

}  // namespace molvolt
