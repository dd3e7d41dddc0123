#pragma once

#include <optional>

#include "app/gui/stage.hpp"
#include "app/state/recovery.hpp"
#include "compute/model/progress.hpp"

namespace molvolt {

// Keeps a copy of the scene as the user changes it, and offers the one that a crash has left.
class SafetyNet {
 public:
  SafetyNet(Workspace& workspace, const Stage& stage, bool starts_unsaved)
      : workspace_(workspace), stage_(stage), kept_revision_(starts_unsaved ? -1 : 0) {}

  void keep_up();  // once a frame
  void draw_offer(const Area& picture);
  void discard();  // when the window is closed

 private:
  Workspace& workspace_;
  const Stage& stage_;
  std::optional<UnsavedScene> own_, abandoned_ = UnsavedScene::newest_abandoned();
  bool is_recovering_ = false, has_failed_ = false;
  Index kept_revision_;
  Camera kept_camera_;
  Stopwatch since_kept_;
  double seconds_to_keep_ = 0;
};

}  // namespace molvolt
