#include "engine/stored/recovery.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <unistd.h>

#include <chrono>
#include <set>
#include <utility>

#include "compute/platform/user_folders.hpp"

namespace molvolt {
namespace fs = std::filesystem;

UnsavedScene::UnsavedScene(fs::path folder)
    : folder_(std::move(folder)),
      descriptor_(open(folder_.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC)),
      is_locked_(flock(descriptor_, LOCK_EX | LOCK_NB) == 0) {}

UnsavedScene::UnsavedScene(UnsavedScene&& other) noexcept
    : folder_(std::move(other.folder_)),
      descriptor_(std::exchange(other.descriptor_, -1)),
      is_locked_(std::exchange(other.is_locked_, false)) {}

UnsavedScene::~UnsavedScene() {
  if (descriptor_ >= 0) close(descriptor_);
}

UnsavedScene UnsavedScene::fresh() {
  const fs::path folder =
      state_folder() /
      fmt::format("window-{}-{}", std::chrono::system_clock::now().time_since_epoch().count(), getpid());
  fs::create_directories(folder);
  return UnsavedScene(folder);
}

std::optional<UnsavedScene> UnsavedScene::newest_abandoned() {
  std::error_code ignored;
  std::set<fs::path, std::greater<>> folders;
  for (const fs::directory_entry& entry : fs::directory_iterator(state_folder(), ignored)) folders.insert(entry.path());
  for (const fs::path& folder : folders)
    if (UnsavedScene scene(folder); scene.is_locked_ && fs::exists(scene.path(), ignored)) return scene;
  return std::nullopt;
}

void UnsavedScene::discard() {
  std::error_code ignored;
  fs::remove(path(), ignored);
  fs::remove(folder_, ignored);
}

}  // namespace molvolt
