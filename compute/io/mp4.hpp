#pragma once

#include <filesystem>
#include <optional>

#include "compute/core/image.hpp"
#include "compute/platform/child_process.hpp"
#include "compute/platform/temporary_folder.hpp"

namespace molvolt {

bool is_mp4_name(const std::filesystem::path& path);

// An Mp4Writer makes a film of pictures of one size, through the user's ffmpeg. The file appears only in finish().
class Mp4Writer {
 public:
  Mp4Writer(std::filesystem::path path, double frames_per_second);

  void add(const Image& image);  // it must have no opacity
  void finish();

 private:
  std::filesystem::path path_;
  double frames_per_second_;
  int width_ = 0, height_ = 0;
  TemporaryFolder folder_;
  std::optional<ChildProcess> ffmpeg_;
};

}  // namespace molvolt
