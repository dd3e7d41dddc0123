#pragma once

#include <filesystem>
#include <optional>

#include "app/gui/file_dialog.hpp"
#include "app/lab/compute_context.hpp"
#include "app/lab/experiment_runner.hpp"
#include "app/panels/lab_pages.hpp"
#include "engine/live/scene_editor.hpp"

namespace molvolt {

// Joins the lab's pages to the laboratory, the workspace and the user's files.
class LabView {
 public:
  LabView(ComputeContext& context, SceneEditor& editor, ui::LabState state);

  ui::LabState& state() { return state_; }
  const lab::ExperimentRunner& runner() const { return runner_; }
  bool is_animating() const;

  void take_news();
  bool open(const std::filesystem::path& path);  // results or a kernel; false for any other kind of file
  void handle_keys(Settings& settings);
  void tune_button();
  void tune_step_button();
  void draw(Settings& settings, const LiveStatus& status);

 private:
  const lab::Results& shown() const { return saved_ ? *saved_ : runner_.results(); }
  void tabs();
  void experiment_page(const lab::Experiment& experiment, Settings& settings);
  void own_kernel_page(const Settings& settings, const LiveStatus& status);
  void file_row();
  void choose_own_kernel();
  template <class Work>
  void attempt(Work work);

  ComputeContext& context_;
  SceneEditor& editor_;
  ui::LabState state_;
  lab::ExperimentRunner runner_;
  std::optional<lab::Results> saved_;
  std::optional<std::filesystem::path> to_open_;
  std::string export_name_ = "lab-results", news_;
  FileDialog results_dialog_{"Open results", "Choose a .json file that the lab has saved, here or on another machine.",
                             ".json"};
  FileDialog kernel_dialog_{"Open a kernel", "Choose a .cu file that is made from the template.", ".cu"};
};

}  // namespace molvolt
