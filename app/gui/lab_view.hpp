#pragma once

#include <filesystem>
#include <optional>

#include "app/gui/file_dialog.hpp"
#include "app/panels/lab_pages.hpp"
#include "engine/live/experiment_runner.hpp"
#include "engine/live/scene_editor.hpp"
#include "engine/operations/compute_context.hpp"

namespace molvolt {

// The LabView joins the lab's pages to the ExperimentRunner, the SceneEditor and the user's files.
class LabView {
 public:
  LabView(ComputeContext& context, SceneEditor& editor, ui::LabState state);

  ui::LabState& state() { return state_; }
  const lab::ExperimentRunner& runner() const { return runner_; }
  bool is_animating() const;

  void take_news();
  bool open(const std::filesystem::path& path);  // results or a kernel; false for any other kind of file
  void handle_keys(KernelChoice& kernel);
  void tune_button();
  void tune_step_button();
  void draw(KernelChoice& kernel, const LiveStatus& status);

 private:
  const lab::Results& shown() const { return saved_ ? *saved_ : runner_.results(); }
  const lab::Results* recorded() const;  // the run that stands in for a missing GPU; null if none is needed
  void tabs();
  void recorded_page(const lab::Experiment& experiment);
  void experiment_page(const lab::Experiment& experiment, KernelChoice& kernel);
  void own_kernel_page(const KernelChoice& kernel, const LiveStatus& status);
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
