#pragma once

#include <optional>
#include <string>
#include <vector>

#include "compute/analysis/measures.hpp"
#include "engine/input/document.hpp"
#include "engine/settings/request.hpp"

// The panels that say how the molecule is drawn and looked at. Each edits the settings, and says what else it wants
// done.
namespace molvolt::ui {

enum class Marking : std::uint8_t { name, label, distance };

// The PictureState is what these panels remember between two drawings. It is not saved with a scene.
struct PictureState {
  Marking marking = Marking::name;  // what a click on an atom does
  int distance_from = -1;           // the first of a distance's two clicks
  std::vector<int> ligands;         // residues of the molecule, the largest first
  std::string label_text, view_name;
};

// PictureRequests are what a panel asks the window to do, beyond changing the settings.
struct PictureRequests {
  std::optional<std::string> pocket, focus;  // selections; an empty focus goes back to the whole
  std::optional<Orientation> orientation;
  std::optional<std::size_t> stored_view;  // to go to
  std::optional<std::string> view_to_store;
  std::optional<Index> entry_to_remove;
  bool adds_entry = false, saves_figure = false;
};

// A PictureContext is all that such a panel may read or edit.
struct PictureContext {
  Settings& settings;
  const Document& document;
  PictureState& state;
  PictureRequests& requests;
  const Histogram* histogram;  // of the map on show, if that is known
  const std::string& absent;   // from the field

  const Structure& molecule() const { return *document.molecule(); }
};

void pocket_rows(const PictureContext& context);
void layer_rows(const PictureContext& context);
// The first has switches for atoms, cartoon and surface while there are no layers. The second always lists layers.
void display_panel(const PictureContext& context);
void layered_display_panel(const PictureContext& context);
void view_panel(const PictureContext& context);
void labels_panel(const PictureContext& context);
void light_panel(Look& look);
void molecules_panel(const PictureContext& context);

}  // namespace molvolt::ui
