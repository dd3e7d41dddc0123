#pragma once

#include <cstdint>
#include <vector>

namespace molvolt {

struct Image {
  int width = 0, height = 0;
  std::vector<std::uint8_t> rgb;  // the bottom row first, as OpenGL gives it
};

}  // namespace molvolt
