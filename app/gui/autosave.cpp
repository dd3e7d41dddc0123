#include "app/gui/autosave.hpp"

#include <fmt/format.h>

#include "app/gui/notice.hpp"

namespace molvolt {

void Autosave::keep_up(bool has_opened) {
  constexpr double kLeastPause = 1, kRunPause = 10;  // s
  constexpr double kMostShare = 0.02;                // of the window's time
  if (is_recovering_ && (has_opened || !editor_.is_opening())) {
    is_recovering_ = false;
    is_recovered_ = has_opened;
  }
  if (editor_.is_opening() || !viewport_.shows(editor_)) return;
  const bool has_changed = editor_.revision() != kept_revision_ || (own_ && viewport_.viewing().camera != kept_camera_);
  const double pause = std::max(has_changed ? kLeastPause : kRunPause, seconds_to_keep_ / kMostShare);
  if (!(has_changed || editor_.controls().run.playing) || since_kept_.seconds() < pause) return;
  kept_revision_ = editor_.revision();
  kept_camera_ = viewport_.viewing().camera;
  since_kept_ = {};
  try {
    if (!own_) own_.emplace(UnsavedScene::fresh());
    save_scene(own_.value().path(), editor_.document(), viewport_.state_as_shown(editor_), viewport_.viewing());
    seconds_to_keep_ = since_kept_.seconds();
    if (!std::exchange(is_recovered_, false) || !abandoned_) return;
    abandoned_->discard();
    abandoned_.reset();
  } catch (const std::runtime_error& error) {
    if (!std::exchange(has_failed_, true))
      editor_.show_problem(fmt::format("an unsaved scene will not outlive a crash: {}", error.what()));
  }
}

void Autosave::draw_offer(const Area& picture) {
  if (!abandoned_ || is_recovering_ || is_recovered_ || editor_.is_opening() || !editor_.message().empty()) return;
  notice("recovery", picture, ui::kThird, "molvolt was not closed properly. The scene that it had is still there.",
         [&] {
           is_recovering_ = ui::button("Open it", 0, "Undo brings back what is on show now.");
           if (is_recovering_) editor_.open({abandoned_.value().path()});
           ImGui::SameLine();
           const bool discards = ui::button("Discard it", 0, "Delete that scene.");
           if (discards) abandoned_.value().discard();
           ImGui::SameLine();
           if (ui::button("Later", 0, "Ask again at the next start.") || discards) abandoned_.reset();
         });
}

}  // namespace molvolt
