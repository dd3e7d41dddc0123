#pragma once

#include <filesystem>
#include <optional>

#include "compute/platform/path_lock.hpp"

namespace molvolt {

// The place of one window's unsaved scene. It is locked while this lives, so a scene that nobody has locked is one
// that a crash has left.
class UnsavedScene {
 public:
  static UnsavedScene fresh();  // throws if the folder cannot be made
  static std::optional<UnsavedScene> newest_abandoned();

  std::filesystem::path path() const { return folder_ / "unsaved.molvolt"; }
  void discard();  // otherwise the scene outlives this object

 private:
  explicit UnsavedScene(std::filesystem::path folder);

  std::filesystem::path folder_;
  PathLock lock_;
};

}  // namespace molvolt
