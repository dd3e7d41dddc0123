#pragma once

#include "app/gui/exporter.hpp"
#include "app/gui/pointer.hpp"
#include "app/panels/picture_panels.hpp"
#include "app/panels/sequence_strip.hpp"

namespace molvolt {

// The PictureView joins the picture's panels and the sequence strip to the SceneEditor and the camera.
class PictureView {
 public:
  PictureView(SceneEditor& editor, Viewport& viewport, Exporter& exporter)
      : editor_(editor), viewport_(viewport), exporter_(exporter) {}

  void draw_panels(Settings& settings);  // as the arrangement has them
  bool has_sequence();
  void draw_sequence(const ui::MeasureState& measures);
  void serve();  // Call it once the editor has the panels' changes.

  // Returns whether the click was for a label or a distance, and so for nothing else.
  bool follow(const Pointer::Result& mouse);
  void draw_rings() const;

 private:
  void follow_molecule();
  void mark(int atom);
  void focus(const std::string& selection, bool shows_pocket);
  void focus_on_residue(int residue);

  SceneEditor& editor_;
  Viewport& viewport_;
  Exporter& exporter_;
  Molecule molecule_;  // that the state and the strip are of
  ui::PictureState state_;
  ui::PictureRequests requests_;
  ui::SequenceStrip strip_;
  ui::SequenceStrip::Marks strip_marks_;
  ui::SequenceStrip::Action strip_action_;
  std::string strip_reading_;
  FileDialog add_dialog_{"Add a molecule or a map",
                         "Ctrl+click to choose a structure with its map, or a topology with coordinates."};
};

}  // namespace molvolt
