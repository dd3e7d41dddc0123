#include "engine/stored/recovery.hpp"

#include <fmt/format.h>

#include <chrono>
#include <set>
#include <utility>

#include "compute/platform/process.hpp"
#include "compute/platform/user_folders.hpp"

namespace molvolt {
namespace fs = std::filesystem;

UnsavedScene::UnsavedScene(fs::path folder) : folder_(std::move(folder)), lock_(folder_) {}

UnsavedScene UnsavedScene::fresh() {
  const fs::path folder =
      state_folder() /
      fmt::format("window-{}-{}", std::chrono::system_clock::now().time_since_epoch().count(), process_id());
  fs::create_directories(folder);
  return UnsavedScene(folder);
}

std::optional<UnsavedScene> UnsavedScene::newest_abandoned() {
  std::error_code ignored;
  std::set<fs::path, std::greater<>> folders;
  for (const fs::directory_entry& entry : fs::directory_iterator(state_folder(), ignored)) folders.insert(entry.path());
  for (const fs::path& folder : folders)
    if (UnsavedScene scene(folder); scene.lock_.is_held() && fs::exists(scene.path(), ignored)) return scene;
  return std::nullopt;
}

void UnsavedScene::discard() {
  std::error_code ignored;
  fs::remove(path(), ignored);
  fs::remove(folder_, ignored);
}

}  // namespace molvolt
