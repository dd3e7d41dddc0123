#pragma once

#include <span>
#include <vector>

#include "compute/device/device.hpp"
#include "compute/ops/map_view.hpp"

namespace molvolt {

// A device map holds the potential on a grid, in kcal/(mol e), in a device's memory. Solvers fill it.
class DeviceMap {
 public:
  explicit DeviceMap(Device& device) : device_(device) {}

  // Takes this grid, and returns where its values go. The old values stay only if there was room already.
  float* make_room(const Grid& grid);
  void upload(const Grid& grid, std::span<const float> values);
  std::vector<float> download() const;

  const Grid& grid() const { return grid_; }
  const float* values() const { return static_cast<const float*>(values_.get()); }
  MapView view() const { return {values(), grid_}; }

 private:
  Device& device_;
  DeviceMemory values_;  // not a DeviceArray, whose spare room would upset the budget of a grid that only just fits
  Index capacity_ = 0;
  Grid grid_{};
};

}  // namespace molvolt
