#include "compute/io/png.hpp"

#include <png.h>

#include <cmath>
#include <stdexcept>
#include <string>

#include "compute/io/output_file.hpp"

namespace molvolt {
namespace {

std::string big_endian_word(png_uint_32 value) {
  std::string bytes(4, 0);
  png_save_uint_32(reinterpret_cast<png_bytep>(bytes.data()), value);
  return bytes;
}

// The pHYs chunk, which libpng's simple interface does not write.
std::string resolution_chunk(double dpi) {
  const std::string per_metre = big_endian_word(static_cast<png_uint_32>(std::lround(dpi / 0.0254)));
  const std::string chunk = "pHYs" + per_metre + per_metre + '\1';
  return big_endian_word(9) + chunk + big_endian_word(static_cast<png_uint_32>(checksum_of(chunk)));
}

}  // namespace

void write_png(std::ostream& out, const Image& image, double dpi) {
  constexpr std::streamsize kSignatureAndHeader = 33;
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
  out.write(bytes.data(), kSignatureAndHeader);
  if (dpi > 0) out << resolution_chunk(dpi);
  out.write(bytes.data() + kSignatureAndHeader, static_cast<std::streamsize>(size) - kSignatureAndHeader);
}

}  // namespace molvolt
