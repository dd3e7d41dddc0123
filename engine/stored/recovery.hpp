#pragma once

#include <filesystem>
#include <optional>

namespace molvolt {

// The place of one window's unsaved scene. It is locked while this lives, so a scene that nobody has locked is one
// that a crash has left.
class UnsavedScene {
 public:
  static UnsavedScene fresh();  // throws if the folder cannot be made
  static std::optional<UnsavedScene> newest_abandoned();

  UnsavedScene(UnsavedScene&& other) noexcept;
  UnsavedScene& operator=(UnsavedScene&&) = delete;
  ~UnsavedScene();  // keeps the scene

  std::filesystem::path path() const { return folder_ / "unsaved.molvolt"; }
  void discard();

 private:
  explicit UnsavedScene(std::filesystem::path folder);

  std::filesystem::path folder_;
  int descriptor_;
  bool is_locked_;
};

}  // namespace molvolt
