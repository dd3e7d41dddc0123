#pragma once

#include "app/gui/exporter.hpp"
#include "app/gui/pointer.hpp"

namespace molvolt {

// The MeasureView joins the Measure pages to the SceneEditor, the picture and the user's files.
class MeasureView {
 public:
  MeasureView(SceneEditor& editor, Viewport& viewport, Exporter& exporter)
      : editor_(editor), viewport_(viewport), exporter_(exporter) {}

  ui::MeasureState& state() { return state_; }
  bool is_at(ui::MeasurePage page) const { return state_.open && state_.page == page; }
  void add_wishes(AnalysisRequest& analysis);  // what the pages need beside the picture
  void stop_scan() {
    if (!state_.scan.result) state_.scan = {};
  }

  void take_data();  // Call it whenever the viewport has new RenderData.
  void click(const std::optional<Pick>& pick);
  void draw(Settings& settings, RunControls& run);  // the tabs, and the page that they choose
  void draw_export(Settings& settings, RunControls& run);
  void draw_dialog();
  void draw_pick() const;
  void draw_changed_groups() const;  // those that the pH has given or taken a proton

 private:
  void draw_page(Settings& settings, RunControls& run, void (*page)(const ui::MeasureContext&));
  void pin(const Pick& pick);
  void pick_side(int atom);
  void face_new_part();
  void start_scan();
  void pick_site(int atom);
  std::shared_ptr<const ChargesAtPh> dragged_charges();
  void serve(const ui::MeasureRequests& requests);

  SceneEditor& editor_;
  Viewport& viewport_;
  Exporter& exporter_;
  ui::MeasureState state_;
  Molecule molecule_;  // the one whose atoms and residues state_ refers to
  std::shared_ptr<const ChargesAtPh> dragged_charges_;
  std::string faced_part_;  // the camera has been turned to its buried side
  FileDialog other_dialog_{"Compare with", "Choose a structure, a topology with its coordinates, or a map."};
};

}  // namespace molvolt
