#pragma once

#include <imgui.h>

#include "app/gui/lab_view.hpp"
#include "app/gui/open_dialog.hpp"
#include "app/panels/panels.hpp"
#include "app/state/workspace.hpp"
#include "render/camera.hpp"

namespace molvolt {

struct Area {
  ImVec2 top_left, bottom_right;
};

// Places the panels round the picture, and passes what the user does in them to the workspace.
class Layout {
 public:
  Layout(Machine& machine, LabView& lab) : machine_(machine), lab_(lab) {}

  // Returns what is left for the picture.
  Area draw(Workspace& workspace, const LiveStatus& status, const ui::StatusLine& status_line);

 private:
  void mode_row();
  void live_panels(Settings& settings, const LiveStatus& status);
  void report_window(Workspace& workspace, const Area& picture);

  Machine& machine_;
  LabView& lab_;
  OpenDialog dialog_{"Open a structure",
                     "Ctrl+click to choose several: a topology with coordinates, or a structure with a map."};
  OpenDialog ligand_dialog_{"Charges for a ligand",
                            "Choose a MOL2 or PQR file with the ligand's charges and hydrogens."};
  bool shows_report_ = false;
};

// Orbits, pans and zooms with the mouse over the picture. Returns whether a button is dragging.
bool steer(Camera& camera, const Area& picture, const Grid& grid);

}  // namespace molvolt
