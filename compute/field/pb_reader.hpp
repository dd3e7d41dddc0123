#pragma once

#include <span>
#include <vector>

#include "compute/core/probe.hpp"
#include "compute/field/pb_system.hpp"

namespace molvolt {

// A PbReader reads a system that has been solved. What it gives is in kcal/(mol e) and kcal/mol.
class PbReader {
 public:
  PbReader(PbDevice& on, const SurfaceBuilder& molecule, const PbSystem& system);

  // These two fill the plan's block of a map, whose values lie in the device's memory.
  void fill_map(const ChargeSet& charges, const Grid& map, float* values);
  void fill_medium(Sliced quantity, const Grid& map, float* values);

  // The whole potential, at any distance. Beside a membrane, it is NaN beyond the solver's grid.
  std::vector<Reading> read(const ChargeSet& charges, std::span<const Vec3d> points);

  // The reaction potential at the centres of atoms. It is NaN where the grid is too coarse to have seen the atom.
  std::vector<double> reaction_at(std::span<const Vec3f> centres);

  double excess_energy();      // what the nonlinear equation adds to ½ Σ q φ
  double strongest_in_salt();  // in kT/e
  Index bytes() const { return inner_points_.bytes() + sites_.bytes(); }

 private:
  MapBlock block_of(const Grid& map, float* values);
  std::vector<PbSample> sample(std::span<const Vec3f> points, bool are_atoms);
  std::vector<Reading> probe(std::span<const PointCharge> charges, const PairPotential& law,
                             std::span<const Vec3f> points);
  std::vector<Reading> read_far(const Box& inner, std::span<const Vec3f> points);

  PbDevice& on_;
  const SurfaceBuilder& molecule_;
  const PbSystem& system_;
  DeviceArray<MapTaps> taps_;
  DeviceList<Node> inner_points_;
  DeviceArray<CoulombSite> sites_;
  DeviceArray<Vec3f> points_;
  DeviceArray<PbSample> samples_;
  DeviceArray<PointCharge> far_sources_;
  DeviceArray<Reading> readings_;
  DeviceArray<double> sums_;
};

}  // namespace molvolt
