#pragma once

#include <optional>

#include "app/gui/viewport.hpp"
#include "compute/core/progress.hpp"
#include "engine/stored/recovery.hpp"

namespace molvolt {

// Autosave keeps a copy of the scene as the user changes it, and offers the copy that a crash has left.
class Autosave {
 public:
  // The caller owns `copy`, so that the viewer which takes over after a GPU fault goes on with the same file.
  Autosave(SceneEditor& editor, const Viewport& viewport, std::optional<UnsavedScene>& copy)
      : editor_(editor), viewport_(viewport), own_(copy) {}

  void keep_up(bool has_opened);  // Call it in each turn of the loop, with whether a document has just opened.
  void draw_offer(const Area& picture);

 private:
  SceneEditor& editor_;
  const Viewport& viewport_;
  std::optional<UnsavedScene>& own_;
  std::optional<UnsavedScene> abandoned_ = UnsavedScene::newest_abandoned();
  bool is_recovering_ = false, is_recovered_ = false, has_failed_ = false;
  Index kept_revision_ = 0;
  Camera kept_camera_;
  Stopwatch since_kept_;
  double seconds_to_keep_ = 0;
};

}  // namespace molvolt
