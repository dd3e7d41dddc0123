#pragma once

#include <optional>

#include "compute/field/charge_set.hpp"
#include "compute/field/pb_device.hpp"

namespace molvolt {

// A SurfaceBuilder builds the exact solvent-excluded surface of a set of atoms, on the device that holds them.
class SurfaceBuilder {
 public:
  explicit SurfaceBuilder(PbDevice& on);

  // Throws AtomError if no atom has a radius, or if a charge with none lies in the solvent.
  void build(const ChargeSet& charges, double probe_radius);

  const ExcludedSurface& surface() const { return surface_; }
  const Box& box() const { return box_; }  // of the atoms' own spheres
  double largest_radius() const { return largest_radius_; }
  Index bytes() const;

 private:
  // Spheres before and after they are sorted into cells.
  struct Sorted {
    explicit Sorted(Device& device) : unsorted(device), spheres(device), numbers(device) {}
    DeviceArray<Sphere> unsorted, spheres;
    DeviceArray<int> numbers;  // the cells' starts, and all that the sort needs too
  };

  SphereCells sort(Sorted& sorted, SphereCells cells);
  void find_arcs(const SphereCells& grown, Index spheres);

  PbDevice& on_;
  DeviceArray<AtomBounds> bounds_;
  Sorted atoms_, around_arcs_;
  DeviceArray<OverlapOps::Run> runs_;
  DeviceList<Overlap> overlaps_;
  DeviceList<ProbeArc> arcs_;
  ExcludedSurface surface_{};
  Box box_;
  double largest_radius_ = 0;
};

}  // namespace molvolt
