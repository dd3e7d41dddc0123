#pragma once

#include <optional>
#include <span>
#include <vector>

#include "compute/core/cell.hpp"
#include "compute/core/sum_job.hpp"
#include "compute/device/device_array.hpp"

namespace molvolt {

// A charge set is what a solver works from: the atoms' positions, charges and radii in a device's memory, and their
// periodic box. Positions are measured from the molecule's centre, as the grids are.
class ChargeSet {
 public:
  // Sums over pairs need no radii.
  ChargeSet(Device& device, std::span<const PointCharge> charges, std::span<const float> radii = {});

  void upload(std::span<const PointCharge> charges);  // new positions and charges for the same atoms
  void set_radii(std::span<const float> radii);
  std::vector<PointCharge> download() const { return charges_.download(); }

  std::span<const PointCharge> on_device() const { return {charges_.data(), static_cast<std::size_t>(size())}; }
  const DeviceArray<float>& radii() const { return radii_; }  // in Å; 0 where the input gives none
  Index size() const { return charges_.size(); }
  bool has_point_charges() const { return has_point_charges_; }  // some radii are 0

  // The number of atoms up to and including the last that has a charge. A sum can stop there, which spares it a solvent
  // that is left out.
  Index charged_count() const { return charged_count_; }

  // It changes with each upload and is never that of another set, so a solver can tell what it has seen before.
  Index revision() const { return revision_; }

  std::optional<Cell> cell;
  Vec3d origin;  // the place in the file's coordinates that positions are measured from

 private:
  DeviceArray<PointCharge> charges_;
  DeviceArray<float> radii_;
  Index charged_count_ = 0, revision_ = 0;
  bool has_point_charges_ = false;
};

}  // namespace molvolt
