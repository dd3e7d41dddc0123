#include "compute/field/device_map.hpp"

namespace molvolt {

float* DeviceMap::make_room(const Grid& grid) {
  if (grid.points() > capacity_) {
    capacity_ = 0;
    values_.reset();
    values_ = device_.allocate(grid.points() * Index{sizeof(float)});
    capacity_ = grid.points();
  }
  grid_ = grid;
  return static_cast<float*>(values_.get());
}

void DeviceMap::upload(const Grid& grid, std::span<const float> values) {
  device_.copy(make_room(grid), values.data(), static_cast<Index>(values.size_bytes()));
}

std::vector<float> DeviceMap::download() const {
  std::vector<float> result(grid_.points());
  device_.copy(result.data(), values(), grid_.points() * Index{sizeof(float)});
  return result;
}

}  // namespace molvolt
