#pragma once

#include <optional>
#include <span>
#include <vector>

#include "compute/analysis/measures.hpp"
#include "compute/core/map.hpp"
#include "compute/core/structure.hpp"
#include "compute/device/device_array.hpp"
#include "compute/ops/map_view.hpp"

namespace molvolt {

// Reads the potential and the field at fixed points, for one set of positions after another.
class Prober {
 public:
  Prober(Device& device, const Structure& structure, std::span<const Vec3d> points);  // both must outlive it

  std::vector<Reading> read(std::span<const Vec3d> positions, const PairPotential& potential);

 private:
  Device& device_;
  const Structure& structure_;
  std::span<const Vec3d> points_;
  DeviceMemory charges_, centred_points_, readings_;
};

// By trilinear interpolation. Nothing for a point outside the map.
std::optional<Reading> read_from(const Map& map, const Vec3d& point);

// Where a probe is among atoms that are measured from `centre`; with no reading yet.
ProbeResult locate(const Probe& probe, std::span<const PointCharge> atoms, const Vec3d& centre);

// What a probe does not feel.
struct LeftOut {
  std::vector<int> atoms, residues;
  LeftOut for_counterpart(const Counterpart& other) const;
};

// Its own atoms always, since the potential on a charge has no meaning.
LeftOut left_out_by(const Probe& probe, const Structure& structure, bool feels_own_residue);

class ShareReader {
 public:
  explicit ShareReader(Device& device) : device_(device), point_(device), readings_(device) {}

  // Each residue's share, in float64. The structure's charges are in the device's memory.
  std::vector<Reading> read(const Structure& structure, const PointCharge* charges, const PairPotential& potential,
                            const Vec3d& position, const LeftOut& left_out);
  Reading read(const MapView& map, const Vec3d& position);

 private:
  Device& device_;
  DeviceArray<Vec3f> point_;
  DeviceArray<Reading> readings_;
};

Reading total(std::span<const Reading> shares);

}  // namespace molvolt
