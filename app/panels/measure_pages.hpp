#pragma once

#include <optional>

#include "engine/output/exports.hpp"
#include "engine/output/palette.hpp"
#include "engine/output/tables.hpp"
#include "engine/settings/controls.hpp"
#include "engine/settings/defaults.hpp"
#include "engine/settings/selected.hpp"

// The pages under Measure. Each edits the settings and the state, and says what else it wants done.
namespace molvolt::ui {

enum class MeasurePage : std::uint8_t { surface, probes, average, compare, ions, keep };
enum class Pin : std::uint8_t { atom, bond, point };
enum class Export : std::uint8_t { scene, figure, turn, recording, meshes, map, structure, lines };

// The MeasureState is what the Measure pages remember between two drawings. It is not saved with a scene.
struct MeasureState {
  bool open = false;
  MeasurePage page = MeasurePage::surface;
  Pin pin = Pin::atom;
  int picked = -1;     // the atom last clicked
  int residue = -1;    // to mutate
  int bond_from = -1;  // the first of a bond's two clicks
  int probe = 0;       // the one whose details are shown
  bool plots_potential = false, lists_residues = false;
  std::string chosen_row;  // the first cell of the table's chosen row
  std::string probe_text;

  ProbeLog probe_log;
  std::optional<SurfaceTables> tables;  // the latest
  Molecule tabled;                      // the molecule that `tables` describe
};

// MeasureRequests are what a page asks the window to do, beyond changing the settings.
struct MeasureRequests {
  std::optional<Highlight> highlight;
  std::optional<Vec3d> look_against;  // turn the camera so that this direction faces the viewer
  std::optional<Export> file;
  std::optional<Table> table;  // to export
  const char* table_name = "";
  bool stop_film = false, browse_for_other = false;
};

// A MeasureContext is all that a page may read or edit.
struct MeasureContext {
  Settings& settings;
  RunControls& run;
  Pose pose;  // of the atoms on show
  MeasureState& state;
  MeasureRequests& requests;
  const Selected& selected;
  const Grid& grid;
  ExportSource shown;  // its reader is empty, since a page reads no buffers
  Index filmed;        // the figures written so far; -1 unless a film is being made

  const Structure& molecule() const { return *shown.document.molecule(); }
  const Measures& measures() const { return *shown.data.measures; }
};

void measure_tabs(MeasureState& state);
void measure_page(const MeasureContext& page);

void surface_page(const MeasureContext& page);
void probes_page(const MeasureContext& page);
void average_page(const MeasureContext& page);
void compare_page(const MeasureContext& page);
void ions_page(const MeasureContext& page);
void export_page(const MeasureContext& page);

void add_probe(Settings& settings, MeasureState& state, const Probe& probe);
Highlight highlight_of(const Molecule& molecule, std::span<const int> residues, float level = 0);
void csv_button(const MeasureContext& page, const char* label, const char* name, const std::function<Table()>& make);

}  // namespace molvolt::ui
