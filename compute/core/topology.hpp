#pragma once

#include <array>
#include <string>
#include <vector>

#include "compute/core/units.hpp"
#include "compute/core/vec3.hpp"

// The Amber force field of one system, with the parameters resolved for each term.
namespace molvolt {

struct Bond {  // K (r - r0)²
  static constexpr int kAtoms = 2;
  int atom[kAtoms];
  double stiffness, length;
  bool to_hydrogen;
};

struct Angle {  // K (θ - θ0)²
  static constexpr int kAtoms = 3;
  int atom[kAtoms];
  double stiffness, radians;
};

struct Torsion {  // K (1 + cos(nφ - γ)); impropers too
  static constexpr int kAtoms = 4;
  int atom[kAtoms];
  double height, periodicity, phase;
};

struct Cmap {  // a function of two torsions in a row, φ and ψ
  static constexpr int kAtoms = 5;
  int atom[kAtoms];
  int grid;
};

// A CmapGrid tabulates a CMAP term's energy over φ and ψ.
struct CmapGrid {
  int size;
  std::vector<double> values;  // size × size, from -180° on, with ψ fastest
};

struct LennardJones {  // A/r¹² - B/r⁶
  double a, b;
};

struct Pair14 {  // the ends of a torsion, with the 1-4 scaling applied
  static constexpr int kAtoms = 2;
  int atom[kAtoms];
  double coulomb;  // k qi qj / SCEE
  LennardJones lennard_jones;
};

// An ExtraPoint is a charge with no mass, such as a lone pair or the fourth site of OPC water. Two arms from its parent
// atom fix where it lies, and the forces on it go to the atoms of that frame. physics/extra_points.hpp has the
// formulas.
struct ExtraPoint {
  int atom, parent;
  int arms[2][2];  // each ends midway between two atoms, which may be the same one
  double weight;   // of both arms, in water of four points; 0 for a lone pair
  Vec3d place;     // of a lone pair, along its frame's axes
  double charge;

  // The fourth point of a rigid water with these lengths, towards its hydrogens.
  static ExtraPoint of_water(int atom, int oxygen, std::array<int, 2> hydrogens, double charge, double from_oxygen,
                             double oxygen_hydrogen, double between_hydrogens) {
    const double sum_of_arms = std::sqrt(4 * oxygen_hydrogen * oxygen_hydrogen - between_hydrogens * between_hydrogens);
    const auto [a, b] = hydrogens;
    return {atom, oxygen, {{a, a}, {b, b}}, from_oxygen / sum_of_arms, {}, charge};
  }
};

// A Topology holds one system's masses, charges and force-field terms.
struct Topology {
  std::vector<double> charges, masses;
  std::vector<Bond> bonds;
  std::vector<Angle> angles;
  std::vector<Torsion> torsions;
  std::vector<Pair14> pairs14;
  std::vector<Cmap> cmaps;
  std::vector<CmapGrid> cmap_grids;
  std::vector<ExtraPoint> extra_points;  // each is an atom too, with a bond to its parent

  int type_count = 0;
  std::vector<int> types;
  std::vector<LennardJones> lennard_jones;   // type_count × type_count
  std::vector<std::vector<int>> exclusions;  // for each atom, the later atoms that its nonbonded sum leaves out

  std::vector<double> born_radii, born_screens;  // empty where the file has none

  bool periodic = false;

  // What the file asks for that molvolt does not compute. The fields above, bonds and charges
  // apart, may be incomplete unless this is empty.
  std::vector<std::string> unsupported;

  int atom_count() const { return static_cast<int>(charges.size()); }

  // Divides the plain pair's Coulomb and Lennard-Jones terms by Amber's SCEE and SCNB.
  static constexpr double kUsualScee = 1.2, kUsualScnb = 2.0;
  void add_pair14(int i, int j, double scee = kUsualScee, double scnb = kUsualScnb) {
    const LennardJones plain = lennard_jones[types[i] * type_count + types[j]];
    pairs14.push_back({{i, j}, kCoulomb * charges[i] * charges[j] / scee, {plain.a / scnb, plain.b / scnb}});
  }
};

// A Cluster is a set of atoms joined by constrained bonds, such as a methyl group or a water, or else one free atom.
// The integrator moves each cluster on its own.
struct Cluster {
  static constexpr int kMaxConstraints = 4;
  struct Constraint {
    int a, b;  // places in `atom`
    double length;
  };

  // A Triangle is the shape of a rigid water, about its centre of mass: the oxygen at (0, ra), and the hydrogens at
  // (±rc, -rb).
  struct Triangle {
    double ra, rb, rc;
    double hydrogen_share;  // of the mass, for each
  };

  int atom_count, constraint_count;
  int atom[kMaxConstraints + 1];
  double inverse_mass[kMaxConstraints + 1];  // with kAccelerationUnit in it; 0 in unused places
  Constraint constraint[kMaxConstraints];
  float charge[kMaxConstraints + 1];
  bool pinned;
  Triangle triangle;

  MOLVOLT_HOST_DEVICE bool is_water() const { return triangle.rc > 0; }
  int kind() const { return 2 * constraint_count + (is_water() ? 1 : 0); }  // one kind takes one code path
};

}  // namespace molvolt
