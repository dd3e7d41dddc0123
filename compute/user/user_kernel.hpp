#pragma once

#include <filesystem>
#include <memory>
#include <mutex>
#include <string>

#include "compute/device/devices.hpp"

namespace molvolt::user {

constexpr const char* kKernelName = "yours";

// The program must call serve_sandbox, and nothing else, if this is its one argument.
constexpr const char* kSandboxFlag = "--serve-kernel";
void serve_sandbox();

// A KernelFile holds the source of the user's own kernel, and reads it again when it is saved. Any thread may use it.
class KernelFile {
 public:
  struct Text {
    std::filesystem::path path;  // empty until one is opened
    std::string source;
    int revision = 0;
  };

  void open(const std::filesystem::path& path);
  bool reload_if_saved();  // returns whether the text has changed
  Text text() const;

 private:
  mutable std::mutex mutex_;
  Text text_;
  std::filesystem::file_time_type saved_;
};

// Adds the user's kernel to the ladder, if there is a CUDA device.
void add_user_kernel(Devices& devices, const std::shared_ptr<const KernelFile>& file);

}  // namespace molvolt::user
