#pragma once

#include "app/gui/exporter.hpp"
#include "app/gui/pointer.hpp"

namespace molvolt {

// Joins the Measure pages to the workspace, the picture and the user's files.
class MeasureView {
 public:
  MeasureView(Workspace& workspace, Stage& stage, Exporter& exporter)
      : workspace_(workspace), stage_(stage), exporter_(exporter) {}

  ui::MeasureState& state() { return state_; }
  bool wants_tables() const { return state_.open && state_.page == ui::MeasurePage::surface; }

  void take_frame();  // after each new one
  void click(const std::optional<Pick>& pick);
  void draw(Settings& settings);
  void draw_dialog();
  void draw_pick(const Area& area) const;

 private:
  void record_probes(const Frame& frame);
  void pin(const Pick& pick);
  void serve(const ui::MeasureRequests& requests);

  Workspace& workspace_;
  Stage& stage_;
  Exporter& exporter_;
  ui::MeasureState state_;
  Molecule molecule_;  // that the state is of
  std::optional<std::tuple<Potential, Mask, bool, bool>> recorded_;
  FileDialog other_dialog_{"Compare with", "Choose a structure, a topology with its coordinates, or a map."};
};

}  // namespace molvolt
