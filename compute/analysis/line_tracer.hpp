#pragma once

#include "compute/analysis/sphere_sorter.hpp"
#include "compute/ops/map_view.hpp"

namespace molvolt {

// A LineTracer traces field lines into a device's memory, more of them where the field is stronger.
class LineTracer {
 public:
  explicit LineTracer(Device& device)
      : device_(device), sorter_(device), priorities_(device), seeds_(device), points_(device) {}

  // Returns how many there are, which is fewer where there is little room. They end at the atoms that have a charge.
  Index trace(const MapView& map, const Structure& structure, std::span<const PointCharge> atoms, int wanted);
  const DeviceArray<LinePoint>& points() const { return points_; }

 private:
  Device& device_;
  SphereSorter sorter_;
  DeviceArray<float> priorities_;
  DeviceArray<int> seeds_;
  DeviceArray<LinePoint> points_;
};

}  // namespace molvolt
