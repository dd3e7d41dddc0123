#pragma once

#include <optional>

#include "engine/output/depiction.hpp"
#include "engine/output/energy_tables.hpp"
#include "engine/output/exports.hpp"
#include "engine/output/tables.hpp"
#include "engine/settings/controls.hpp"
#include "engine/settings/defaults.hpp"
#include "engine/settings/selected.hpp"

// The pages under Measure. Each edits the settings and the state, and says what else it wants done.
namespace molvolt::ui {

enum class MeasurePage : std::uint8_t { surface, probes, average, compare, ions, ph, binding, scan, keep };
enum class Pin : std::uint8_t { atom, bond, point };
enum class Export : std::uint8_t { scene, figure, turn, recording, page, script, meshes, map, structure, lines };

// The ScanState is what the Scan page remembers.
struct ScanState {
  std::shared_ptr<const ScanJob> job;  // that has been asked for
  std::vector<std::string> notes;
  std::shared_ptr<const ScanResult> result;
  int column = 1;              // of the table, that colours the surface
  bool shows_partner = false;  // its surface, in place of the part's
  std::shared_ptr<const ResidueValues> colours;
};

// The PhState is what the pH page remembers, even when the molecule is prepared again.
struct PhState {
  std::optional<double> dragged;  // the slider's, until the molecule has been prepared at it
  bool mean_charges = true, marks_changes = true;
  bool is_titrating = false;  // the window says so
  int site = -1;              // whose curve is shown
};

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

  bool picks_partner = false, lists_contacts = false;
  ScanState scan;
  PhState ph;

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
  bool start_scan = false, put_back = false, stop_titrating = false;
  std::optional<std::optional<double>> ph;  // to prepare the molecule at; or none, for the standard states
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
void ph_page(const MeasureContext& page);
void binding_page(const MeasureContext& page);
void scan_page(const MeasureContext& page);
void export_page(const MeasureContext& page);

void add_probe(Settings& settings, MeasureState& state, const Probe& probe);
Highlight highlight_of(const Molecule& molecule, std::span<const int> residues, float level = 0);
void csv_button(const MeasureContext& page, const char* label, const char* name, const std::function<Table()>& make);

}  // namespace molvolt::ui
