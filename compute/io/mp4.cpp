#include "compute/io/mp4.hpp"

#include <fmt/format.h>

#include <fstream>
#include <system_error>

#include "compute/core/errors.hpp"
#include "compute/core/text.hpp"
#include "compute/io/output_file.hpp"

namespace molvolt {

bool is_mp4_name(const std::filesystem::path& path) { return in_capitals(path.extension().string()) == ".MP4"; }

Mp4Writer::Mp4Writer(std::filesystem::path path, double frames_per_second)
    : path_(std::move(path)), frames_per_second_(frames_per_second) {
  require_writable(path_);
}

void Mp4Writer::add(const Image& image) {
  if (image.channels != 3) throw UsageError("an MP4 film cannot be transparent; choose another background, or .png");
  if (!ffmpeg_) {
    width_ = image.width;
    height_ = image.height;
    try {
      // Slide programs and browsers play only yuv420p, whose sides must be even.
      ffmpeg_.emplace(std::vector<std::string>{"ffmpeg",
                                               "-loglevel",
                                               "error",
                                               "-f",
                                               "rawvideo",
                                               "-pixel_format",
                                               "rgb24",
                                               "-video_size",
                                               fmt::format("{}x{}", width_, height_),
                                               "-framerate",
                                               fmt::format("{}", frames_per_second_),
                                               "-i",
                                               "pipe:0",
                                               "-vf",
                                               "vflip,crop=trunc(iw/2)*2:trunc(ih/2)*2",
                                               "-pix_fmt",
                                               "yuv420p",
                                               "-crf",
                                               "18",
                                               "-movflags",
                                               "+faststart",
                                               "file:" + (folder_.path() / "film.mp4").string()},
                      "ffmpeg");
    } catch (const std::system_error& error) {
      throw std::runtime_error(fmt::format(
          "an MP4 film needs ffmpeg, which could not be started ({}); install it, or name a .png for numbered pictures",
          error.code().message()));
    }
  }
  if (image.width != width_ || image.height != height_) throw UsageError("the pictures of a film must keep their size");
  if (!ffmpeg_->channel().send(std::as_bytes(std::span(image.bytes))))
    throw std::runtime_error("ffmpeg stopped, so no film was written");
}

void Mp4Writer::finish() {
  const bool is_made = ffmpeg_ && ffmpeg_->finish();
  const std::ifstream film(folder_.path() / "film.mp4", std::ios::binary);
  if (!is_made || !film) throw std::runtime_error("ffmpeg failed, so no film was written");
  write_file(path_, [&](std::ostream& out) { out << film.rdbuf(); });
}

}  // namespace molvolt
