#include "compute/platform/unfinished_file.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <random>
#include <system_error>

namespace molvolt {
namespace {

// The files that a signal handler must remove. It can take no lock, so these are fixed slots; a free one is null.
std::array<std::atomic<const char*>, 16> hidden_names;

void replace_hidden_name(const char* old, const char* name) {
  for (std::atomic<const char*>& place : hidden_names)
    if (const char* expected = old; place.compare_exchange_strong(expected, name)) return;
}

}  // namespace

UnfinishedFile::UnfinishedFile(const std::filesystem::path& folder)
    : hidden_(folder / fmt::format(".molvolt-{}-{:x}.partial", getpid(), std::random_device()())),
      descriptor_(open(folder.c_str(), O_TMPFILE | O_RDWR | O_CLOEXEC, 0666)) {
  path_ = descriptor_ >= 0 ? std::filesystem::path(fmt::format("/proc/self/fd/{}", descriptor_)) : hidden_;
  if (descriptor_ < 0) descriptor_ = open(hidden_.c_str(), O_CREAT | O_EXCL | O_RDWR | O_CLOEXEC, 0666);
  if (descriptor_ < 0) throw std::system_error(errno, std::generic_category());
  replace_hidden_name(nullptr, hidden_.c_str());
}

UnfinishedFile::~UnfinishedFile() {
  unlink(hidden_.c_str());
  replace_hidden_name(hidden_.c_str(), nullptr);
  close(descriptor_);
}

void UnfinishedFile::make_current(const std::filesystem::path& name) {
  // A link cannot replace an existing file, so a nameless file is linked to its hidden name and then renamed.
  if ((path_ != hidden_ && linkat(AT_FDCWD, path_.c_str(), AT_FDCWD, hidden_.c_str(), AT_SYMLINK_FOLLOW) != 0) ||
      rename(hidden_.c_str(), name.c_str()) != 0)
    throw std::system_error(errno, std::generic_category());
}

void remove_unfinished_files_on_signals() {
  const auto handler = [](int signal) {
    for (const std::atomic<const char*>& name : hidden_names)
      if (const char* path = name) unlink(path);
    std::signal(signal, SIG_DFL);
    raise(signal);
  };
  for (const int signal : {SIGINT, SIGHUP, SIGTERM})
    if (std::signal(signal, handler) == SIG_IGN) std::signal(signal, SIG_IGN);  // stays ignored, as under nohup
  std::signal(SIGXFSZ, SIG_IGN);  // so that a write past the limit on a file's size fails, as on a full disk
}

}  // namespace molvolt
