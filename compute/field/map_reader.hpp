#pragma once

#include <span>
#include <vector>

#include "compute/device/device_array.hpp"
#include "compute/ops/map_view.hpp"

namespace molvolt {

// A map reader interpolates trilinearly in a map that lies in a device's memory.
class MapReader {
 public:
  explicit MapReader(Device& device) : device_(device), points_(device), readings_(device) {}

  std::vector<Reading> read(const MapView& map, std::span<const Vec3d> points);  // the potential is NaN outside the map

 private:
  Device& device_;
  DeviceArray<Vec3d> points_;
  DeviceArray<Reading> readings_;
};

}  // namespace molvolt
