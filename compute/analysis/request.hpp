#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "compute/core/choice.hpp"
#include "compute/core/map.hpp"
#include "compute/core/mask.hpp"
#include "compute/core/mesh.hpp"
#include "compute/core/structure.hpp"
#include "compute/field/models.hpp"

// What is wanted of a molecule beside its map.
namespace molvolt {

// SurfaceSettings say how the solvent-excluded surface is made and coloured.
struct SurfaceSettings {
  double probe_radius = kWaterProbeRadius;
  double spacing = 0.5;
  double offset = 1.4;  // from the surface to where its potential is taken
  bool operator==(const SurfaceSettings&) const = default;
};

// A surface of more atoms may get its potential by multilevel summation.
constexpr Index kMostAtomsColouredDirectly = 50'000;

// A Probe says where a reading is taken: at a point, on an atom, or midway along a bond.
struct Probe {
  std::vector<int> atoms;  // none, one or two
  Vec3d point;             // used if there are no atoms; in the file's coordinates
  bool operator==(const Probe&) const = default;
};

enum class Statistic : std::uint8_t { none, mean, deviation };

inline constexpr std::array<Choice<Statistic>, 3> kStatistics{{
    {Statistic::none, "now", "The map of the atoms as they are."},
    {Statistic::mean, "mean", "The mean of the maps of all frames, or of the run so far."},
    {Statistic::deviation, "deviation", "Their standard deviation: where the potential varies most."},
}};

// An IonSpecies is a kind of ion that can be placed.
struct IonSpecies {
  int value;  // its place in kIons
  const char *name, *explanation;
  const char* residue;  // as the PDB and Amber have it
  int charge;
};

inline constexpr std::array<IonSpecies, 5> kIons{{{0, "Na+", "Sodium.", "NA", 1},
                                                  {1, "K+", "Potassium.", "K", 1},
                                                  {2, "Mg2+", "Magnesium.", "MG", 2},
                                                  {3, "Ca2+", "Calcium.", "CA", 2},
                                                  {4, "Cl-", "Chloride.", "CL", -1}}};

struct IonSpacing {
  double from_atoms = 5, from_ions = 5;  // between centres
  bool operator==(const IonSpacing&) const = default;
};

// A Counterpart is what a molecule is compared with, such as a mutant, another structure or the same atoms in another
// model. It moves with that molecule.
struct Counterpart {
  // A Body is a set of atoms that move as one, so that the anchors stay as near to the molecule's atoms as they can.
  struct Body {
    std::vector<int> atoms;
    std::vector<int> anchors;        // atoms of the molecule
    std::vector<Vec3d> anchored_at;  // where those are when `atoms` are at the structure's positions
  };

  std::string title;
  std::shared_ptr<const Structure> structure;
  std::vector<int> sources;  // for each atom, the molecule's atom that it lies on, or -1
  std::vector<Body> bodies;
  Mask drawn, charged;
  bool same_residues = true;  // numbered as the molecule's are

  std::optional<PotentialSettings> potential;  // in place of the molecule's
  std::shared_ptr<const Map> map;              // in place of a sum; on the same grid
  Index ions = 0;                              // this many charged atoms at the end are ions to be placed
  IonSpacing ion_spacing;
};

enum class View : std::uint8_t { both, other, difference };

inline constexpr std::array<Choice<View>, 3> kViews{{
    {View::both, "both", "Side by side, with one camera."},
    {View::other, "other", "The other one alone."},
    {View::difference, "difference", "The other one's map, less this one's."},
}};

// A SurfaceScale explains a surface's colours where they do not show the potential. Green is good, and red is bad.
struct SurfaceScale {
  std::string title;  // with its unit
  float range;        // what gets the full colour
  bool is_positive_good;
};

// ResidueValues colour the surface of some atoms. NaN is for a residue that has no value.
struct ResidueValues {
  SurfaceScale scale;
  std::vector<float> values;
  Mask enclosed;
};

// ChargesAtPh take the place of the structure's own, while the pH is being chosen.
struct ChargesAtPh {
  double ph;
  std::vector<double> charges;
};

// An Enclosure says which atoms of one structure a picture's surfaces enclose, and which make the field on them.
struct Enclosure {
  std::vector<Mask> surfaces;  // one for each; with none, there is one surface, of the atoms that are drawn
  Mask present;                // the others have no charge, and no part in the dielectric boundary
  std::string absent;          // their names, as "chain B, 032 and 2 × SO4"
  bool operator==(const Enclosure&) const = default;
};

struct ScanJob;

// An AnalysisRequest says what is wanted of a molecule beside its map: meshes, lines, probes, a statistic or a
// comparison.
struct AnalysisRequest {
  Mask drawn, charged;
  Enclosure enclosure, other_enclosure;  // the second is the counterpart's
  std::shared_ptr<const ChargesAtPh> at_ph;
  std::optional<IsoLevels> levels;  // nothing for no isosurfaces
  Index rough_triangles = 0;        // isosurfaces of over twice this many get a rough mesh of about this many too
  std::optional<SurfaceSettings> surface;
  bool allows_rough_surface = false;  // one of over that many may then be made on a wider grid instead
  std::optional<double> patch_level;  // for the surface's tables, in kcal/(mol e)
  Mask over;                          // the atoms whose surface the totals are of
  int lines = 0;
  bool histogram = false;

  std::vector<Probe> probes;
  bool probes_feel_own_residue = false;
  int probes_exclude_bonds = 0;

  Mask part, partner;            // if there is a part, its binding energy is wanted
  bool focuses = false;          // its grid is fine only within the map's
  bool complementarity = false;  // the surface is then the part's, and coloured by that
  std::shared_ptr<const ScanJob> scan;
  std::shared_ptr<const ResidueValues> residue_values;

  Statistic statistic = Statistic::none;
  Mask aligned;      // a statistic superposes these atoms on the first frame; here null stands for none
  int restarts = 0;  // when this count changes, the statistic starts anew

  bool anchored = false;  // frames stay where the file has them; else each is centred in the grid
  std::shared_ptr<const Counterpart> other;
  View view = View::both;
  bool operator==(const AnalysisRequest&) const = default;
};

inline bool shows_other(int side, const AnalysisRequest& analysis) {
  return analysis.other && (side == 1 || analysis.view == View::other);
}

}  // namespace molvolt
