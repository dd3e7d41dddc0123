#include "compute/io/png.hpp"

#include <png.h>

#include <stdexcept>
#include <string>

namespace molvolt {

void write_png(std::ostream& out, const Image& image) {
  png_image header{};
  header.version = PNG_IMAGE_VERSION;
  header.width = image.width;
  header.height = image.height;
  header.format = image.channels == 4 ? PNG_FORMAT_RGBA : PNG_FORMAT_RGB;
  png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(header);
  std::vector<char> bytes(size);
  // A negative stride means that the bottom row comes first.
  if (png_image_write_to_memory(&header, bytes.data(), &size, 0, image.bytes.data(), -image.channels * image.width,
                                nullptr) == 0)
    throw std::runtime_error(std::string("the picture could not be encoded: ") + header.message);
  out.write(bytes.data(), static_cast<std::streamsize>(size));
}

}  // namespace molvolt
