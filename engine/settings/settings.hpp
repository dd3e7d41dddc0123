#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "compute/analysis/request.hpp"
#include "compute/core/dynamics.hpp"
#include "compute/core/grid.hpp"
#include "compute/core/method.hpp"
#include "compute/field/models.hpp"
#include "engine/input/entry.hpp"
#include "engine/settings/camera.hpp"
#include "engine/settings/labels.hpp"
#include "engine/settings/look.hpp"

namespace molvolt {

enum class Compared : std::uint8_t { none, mutation, charges_off, structure, model, map, ions };

inline constexpr std::array<Choice<Compared>, 7> kCompared{{
    {Compared::none, "nothing", "Show the molecule alone."},
    {Compared::mutation, "mutant", "The same molecule with other side chains."},
    {Compared::charges_off, "charges off", "The same molecule with some charges set to zero."},
    {Compared::structure, "structure", "Another structure, superposed on this one."},
    {Compared::model, "model", "The same charges in another model."},
    {Compared::map, "map", "A map from a file, such as one from APBS."},
    {Compared::ions, "ions", "The same molecule with counter-ions."},
}};

// The molecule is compared with one of the things above. The other members say more of each kind.
struct ComparisonSettings {
  Compared with = Compared::none;
  std::string mutations, off;
  std::optional<Index> entry;  // the structure or the map; else a compared file
  Model model = Model::debye;
  std::optional<int> ion;          // in kIons; else sodium or chloride
  std::optional<Index> ion_count;  // else as many as neutralise
  IonSpacing ion_spacing;
  bool operator==(const ComparisonSettings&) const = default;
};

// Which charges of a periodic box make the field.
enum class Summed : std::uint8_t { all, solute, box };

inline constexpr std::array<Choice<Summed>, 3> kSummed{{
    {Summed::all, "all", "Every atom, directly, with no periodic images."},
    {Summed::solute, "solute", "The solute alone, without water and salt."},
    {Summed::box, "box", "The whole box and its images, by FFT, with each charge spread over 1 Å."},
}};

// These settings decide the map's values.
struct FieldSettings {
  PotentialSettings potential;
  GridSettings grid;
  MethodSettings method{Method::automatic};
  Summed summed = Summed::all;
  bool shows_file_map = false;  // in place of the model's
  Statistic statistic = Statistic::none;
  bool operator==(const FieldSettings&) const = default;
};

// These settings decide what is measured in the field.
struct MeasureSettings {
  SurfaceSettings surface;
  float patch_level = 1;  // kcal/(mol e)
  std::vector<Probe> probes;
  bool probes_feel_own_residue = false;
  int probes_exclude_bonds = 0;    // a probe does not feel the atoms within so many bonds of its own
  double surface_tension = 0.005;  // kcal/(mol Å²), for the area that binding buries
  bool operator==(const MeasureSettings&) const = default;
};

// These settings say which variants a scan tries.
struct ScanSettings {
  std::string sites;            // a selection; if it is empty, the interface, or else all
  std::string targets = "ALA";  // what each site becomes
  std::string variants;         // in place of those two: mutations, with a semicolon between two variants
  bool operator==(const ScanSettings&) const = default;
};

// These settings decide how the atoms move.
struct MotionSettings {
  DynamicsSettings dynamics;
  std::optional<Index> minimise_first;  // steps; nothing leaves it to minimisation_steps
  std::vector<int> pinned;
  bool operator==(const MotionSettings&) const = default;
};

enum class Arrangement : std::uint8_t { explore, race };

inline constexpr std::array<Choice<Arrangement>, 2> kArrangements{{
    {Arrangement::explore, "explore", "One panel for the picture, the field and figures, and the sequence."},
    {Arrangement::race, "race", "The kernels and their timings beside the picture."},
}};

constexpr std::size_t kMostStoredViews = 16, kMostTitles = 64;

// A StoredView is a camera that the user has kept under a name, with the cut that went with it.
struct StoredView {
  std::string name;
  Camera camera;
  std::string focus;
  std::optional<float> slab;
  bool operator==(const StoredView&) const = default;
};

// These settings decide what the picture shows.
struct PictureSettings {
  Look look;
  IsoLevels levels;
  int line_count = 200;
  bool shows_histogram = false;
  bool shows_solvent = false;
  View view = View::both;      // of a comparison
  bool is_superposed = false;  // the scene's molecules are in one panel, and else side by side
  std::vector<int> hidden;     // molecules, counting from 1
  std::vector<Label> labels;
  std::vector<Distance> distances;
  std::vector<std::string> titles;  // of the panels in turn, in place of their files' names
  bool has_caption = true, has_colour_bar = true;
  std::vector<StoredView> stored_views;
  Arrangement arrangement = Arrangement::race;  // of the window

  bool hides(Index entry) const { return std::ranges::count(hidden, entry + 1) > 0; }
  bool operator==(const PictureSettings&) const = default;
};

enum class Panels : std::uint8_t { one, front_back, four_sides, stored_views };

inline constexpr std::array<Choice<Panels>, 4> kPanels{{
    {Panels::one, "one", "The view as it is."},
    {Panels::front_back, "front-back", "It, and the view from behind."},
    {Panels::four_sides, "four-sides", "It, and three more quarter turns."},
    {Panels::stored_views, "stored-views", "A panel for each stored view."},
}};

constexpr double kCentimetresPerInch = 2.54, kPrintDpi = 300;

// These settings decide how a picture is written to a file.
struct FigureSettings {
  glm::ivec2 size{2400, 1800};
  Background background = Background::white;
  int supersampling = 2;  // along each side of a pixel
  bool legend = true;     // without it there is no caption, no colour bar, and no title but the user's own
  double dpi = 0;         // unless 0, the file states it, and the lettering has a size in points
  Panels panels = Panels::one;
  bool operator==(const FigureSettings&) const = default;
};

// The settings are all that the user has chosen, by flags or in the panels. A scene stores them, and undo goes through
// them. Where the atoms are (Pose) and which buttons are down (Controls) is kept apart.
struct Settings {
  FieldSettings field;
  Selections selections;
  MeasureSettings measure;
  ScanSettings scan;
  ComparisonSettings comparison;
  MotionSettings motion;
  PictureSettings picture;
  FigureSettings figure;

  // Whether the model, or the one that it is compared with, has a boundary between molecule and solvent.
  bool has_boundary() const {
    return field.potential.has_boundary() ||
           (comparison.with == Compared::model && info(comparison.model).has_boundary);
  }
  bool operator==(const Settings&) const = default;
};

}  // namespace molvolt
