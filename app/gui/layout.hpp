#pragma once

#include <imgui.h>

#include "app/gui/file_dialog.hpp"
#include "app/gui/lab_view.hpp"
#include "app/gui/measure_view.hpp"
#include "app/gui/picture_view.hpp"
#include "app/panels/panels.hpp"
#include "engine/live/scene_editor.hpp"

namespace molvolt {

// The Layout places the panels round the picture, and passes what the user does in them to the SceneEditor.
class Layout {
 public:
  Layout(ComputeContext& context, LabView& lab, MeasureView& measure, PictureView& picture, Exporter& exporter)
      : context_(context), lab_(lab), measure_(measure), picture_(picture), exporter_(exporter) {}

  // Returns what is left for the picture.
  Area draw(SceneEditor& editor, const LiveStatus& status, ui::StatusLine status_line);

 private:
  enum class ExploreTab : std::uint8_t { picture, field, measure, figure };

  // Each draws its arrangement's panels above `floor`, and returns what is left for the picture.
  Area draw_race(const SceneEditor& editor, SceneState& state, const LiveStatus& status, ui::FileChoice& file,
                 float floor);
  Area draw_explore(const SceneEditor& editor, SceneState& state, const LiveStatus& status, ui::FileChoice& file,
                    float floor);
  void explore_tabs();
  const KernelVariant& timed_kernel(const SceneState& state, const LiveStatus& status) const;
  ui::RaceDevices race_devices(const SceneState& state, const LiveStatus& status) const;
  void mode_row();
  void live_panels(SceneState& state, const LiveStatus& status);
  void serve(const ui::FileChoice& file, SceneEditor& editor);
  void report_window(SceneEditor& editor, const Area& picture);

  ComputeContext& context_;
  LabView& lab_;
  MeasureView& measure_;
  PictureView& picture_;
  Exporter& exporter_;
  ExploreTab tab_ = ExploreTab::picture;
  FileDialog dialog_{"Open a structure or a scene",
                     "Ctrl+click to choose several: a topology with coordinates, or a structure with a map."};
  FileDialog ligand_dialog_{"Charges for a ligand",
                            "Choose a MOL2 or PQR file with the ligand's charges and hydrogens."};
  FileDialog locate_dialog_{"Locate the scene's input",
                            "A file that the scene names has moved. Choose it where it is now."};
  std::vector<std::filesystem::path> incomplete_scene_;
  bool shows_report_ = false;
};

}  // namespace molvolt
