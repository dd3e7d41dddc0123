#pragma once

#include "compute/core/dynamics.hpp"
#include "compute/core/grid.hpp"
#include "compute/core/mesh.hpp"
#include "compute/core/pair_potential.hpp"
#include "compute/device/kernel_table.hpp"
#include "engine/input/document.hpp"
#include "engine/live/live.hpp"
#include "engine/settings/look.hpp"

namespace molvolt {

// Where the frames of a trajectory stand.
struct Playback {
  Index frame = 0;
  bool playing = false;
  double frames_per_second = 15;
  bool operator==(const Playback&) const = default;
};

// In the selection language. An empty text selects all, or for `aligned` the backbone.
struct Selections {
  std::string drawn, charged, boxed, aligned;
  bool operator==(const Selections&) const = default;
};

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

struct ComparisonSettings {
  Compared with = Compared::none;
  std::string mutations, off;
  Model model = Model::debye;
  std::optional<int> ion;          // in kIons; else sodium or chloride
  std::optional<Index> ion_count;  // else as many as neutralise
  IonSpacing ion_spacing;
  bool operator==(const ComparisonSettings&) const = default;
};

// Of a periodic box.
enum class Summed : std::uint8_t { all, solute, box };

inline constexpr std::array<Choice<Summed>, 3> kSummed{{
    {Summed::all, "all", "Every atom, directly, with no periodic images."},
    {Summed::solute, "solute", "The solute alone, without water and salt."},
    {Summed::box, "box", "The whole box and its images, by FFT, with each charge spread over 1 Å."},
}};

// What the left button does on an atom.
enum class Tool : std::uint8_t { turn, pull_atom, pull_residue, pin };

inline constexpr std::array<Choice<Tool>, 4> kTools{{
    {Tool::turn, "turn", "Dragging turns the view."},
    {Tool::pull_atom, "pull atom", "Drag an atom with a spring, and the run plays."},
    {Tool::pull_residue, "pull residue", "Drag a whole residue with a spring, and the run plays."},
    {Tool::pin, "pin", "Click an atom to hold it still, with its hydrogens; click again to release it."},
}};

struct FigureSettings {
  glm::ivec2 size{2400, 1800};
  Background background = Background::white;
  int supersampling = 2;  // along each side of a pixel
  bool legend = true;
  bool operator==(const FigureSettings&) const = default;
};

// All that the user has set, by flags or in the panels.
struct Settings {
  PotentialSettings potential;
  GridSettings grid;
  MethodSettings method{Method::automatic};
  IsoLevels levels;
  Look look;
  KernelChoice kernel;
  DynamicsSettings dynamics;
  std::optional<Index> minimise_first;
  RunControls controls;
  Playback playback;
  Atoms pose;                   // where a run had left the atoms when its scene was saved
  bool shows_file_map = false;  // in place of the sum

  std::optional<Cell> pose_cell;  // with the pose
  Tool tool = Tool::turn;
  Restraints restraints;
  Summed summed = Summed::all;
  bool shows_solvent = false;

  Selections selections;
  SurfaceSettings surface;
  float patch_level = 1;  // kcal/(mol e)
  int line_count = 200;
  bool shows_histogram = false;
  std::vector<Probe> probes;
  bool probes_feel_own_residue = false;
  Statistic statistic = Statistic::none;
  ComparisonSettings comparison;
  View view = View::both;
  FigureSettings figure;
  bool operator==(const Settings&) const = default;
};

// In kcal/(mol e): 1 kT/e, or more where the model needs it to keep the surfaces inside the grid.
double default_level(const Settings& settings, const Structure& structure);

// The steps of minimisation before dynamics. Unless the user says, only what molvolt has built gets any.
Index minimisation_steps(const Settings& settings, const Structure& structure);

// Whether "play" means the frames, and not dynamics.
bool plays_frames(const Settings& settings, const Structure& structure);

// Puts the isosurfaces at ± `level` kcal/(mol e), and scales the colours and the patches' level to match.
void set_level(Settings& settings, double level);

}  // namespace molvolt
