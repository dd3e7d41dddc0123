#pragma once

#include <optional>
#include <span>
#include <vector>

#include "compute/engine/device.hpp"
#include "compute/model/map.hpp"
#include "compute/model/structure.hpp"

namespace molvolt {

// Reads the potential and the field at fixed points, for one set of positions after another.
class Prober {
 public:
  Prober(Device& device, const Structure& structure, std::span<const Vec3d> points);  // both must outlive it

  std::vector<Reading> read(std::span<const Vec3d> positions, const Potential& potential);

 private:
  Device& device_;
  const Structure& structure_;
  std::span<const Vec3d> points_;
  DeviceMemory charges_, centred_points_, readings_;
};

// By trilinear interpolation. Nothing for a point outside the map.
std::optional<Reading> read_from(const Map& map, const Vec3d& point);

}  // namespace molvolt
