#pragma once

#include <array>
#include <cmath>
#include <optional>
#include <vector>

#include "compute/analysis/binding_energy.hpp"
#include "compute/analysis/request.hpp"
#include "compute/core/point_charges.hpp"
#include "compute/core/probe.hpp"
#include "compute/topology/interactions.hpp"

// What is measured on one pose of a molecule. Potentials are in kcal/(mol e), and places are measured from the
// molecule's centre.
namespace molvolt {

// A ProbeResult is where a probe lies and what it reads there.
struct ProbeResult {
  Probe probe;
  Vec3d position;
  std::optional<Vec3d> axis;  // of a bond, from its first atom; of unit length
  Reading reading;
  std::vector<Reading> shares;   // one for each residue; none if the reading is from a map
  std::optional<Reading> other;  // at the same place, from the counterpart's charges

  // A field's component along the bond, or else along the whole field. Those of the shares add up.
  double along(const Vec3d& field) const {
    const Vec3d direction = axis.value_or(reading.field);
    return length(direction) > 0 ? dot(field, direction) / length(direction) : 0;
  }
};

// A Region is a piece of the molecular surface: one residue's part of it, or a patch.
struct Region {
  double area = 0;
  double mean = 0, least = 0, most = 0;        // of the potential; the mean is by area
  Vec3d centre, normal;                        // the vertex nearest its middle, and the mean of its normals
  std::vector<int> residues;                   // by the area that each has in it, the largest first
  int vertex = 0;                              // any one of its own
  double lowest_level = 0, highest_level = 0;  // between these a patch persists: it neither merges, splits nor vanishes
};

// SurfaceTotals are sums over a surface, for the positive and the negative potential. Unlike a patch's area, they
// change smoothly with the molecule and the grid.
struct SurfaceTotals {
  double positive_integral = 0, negative_integral = 0;  // kcal/(mol e) Å²
  double positive_area = 0, negative_area = 0;          // Å² beyond the patches' level
};

// SurfaceTables divide the molecular surface by residue, and into patches of one sign.
struct SurfaceTables {
  double area = 0;
  SurfaceTotals totals;          // of the part that was asked for
  std::vector<Region> residues;  // those that reach the surface
  std::vector<Region> patches;   // the positive and then the negative, each by area × |mean|, the largest first

  double share_in_patches(bool positive) const {
    double sum = 0;
    for (const Region& patch : patches) sum += (patch.mean > 0) == positive ? patch.area : 0;
    return sum / area;
  }
};

// A Histogram counts a map's values, by their sign and the logarithm of their size.
struct Histogram {
  static constexpr int kBinsPerDecade = 8, kBins = 6 * kBinsPerDecade;
  static constexpr double kLeast = 1e-3;  // the first bin's lower edge; the end bins take what lies beyond them
  std::array<double, kBins> negative{}, positive{};  // shares of the grid

  static double bin_of(double value) { return kBinsPerDecade * std::log10(std::abs(value) / kLeast); }
  static double edge(double bin) { return kLeast * std::pow(10, bin / kBinsPerDecade); }
};

// A Similarity compares two maps a and b, in a skin around the molecules.
struct Similarity {
  double hodgkin;  // 2 Σab / (Σa² + Σb²)
  double carbo;    // Σab / sqrt(Σa² Σb²)
  double rms_difference;
  Index points;
};

// Descriptors are the figures of a molecule that a scan compares.
struct Descriptors {
  double binding = NAN, solvation = 0;  // kcal/mol; the first needs a part
  double net_charge = 0;
  double dipole = 0;  // in debye, about the centroid
  SurfaceTotals surface;
};

// A ScanResult has the descriptors of a molecule, and those of each of its job's variants.
struct ScanResult {
  std::shared_ptr<const ScanJob> job;
  Descriptors original;
  std::vector<Descriptors> variants;
  SolveReport report;
};

// Measures are the results of an analysis that are numbers and not geometry, with the atoms that they are of.
struct Measures {
  std::shared_ptr<const Structure> molecule;
  Vec3d centre;  // what places are measured from, in the file's coordinates
  std::optional<Cell> cell;
  Atoms atoms;
  std::shared_ptr<const Counterpart> other;
  Atoms other_atoms;

  PotentialSettings potential;  // what the probes were read with
  Mask charged;
  bool feels_own_residue = false;
  int excluded_bonds = 0;

  std::vector<ProbeResult> probes;
  std::optional<SurfaceTables> tables;
  std::optional<Histogram> histogram;
  std::optional<Similarity> similarity;
  std::shared_ptr<const BindingEnergy> binding;
  Mask part;  // that the binding energy is of
  std::vector<Interaction> interactions;
  std::shared_ptr<const ScanResult> scan;
  std::vector<Vec3d> ions;
  std::vector<double> ion_energies;  // kcal/mol, in the field of the molecule and the ions before
};

}  // namespace molvolt
