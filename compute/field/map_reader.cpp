#include "compute/field/map_reader.hpp"

#include "compute/ops/device_op.hpp"

namespace molvolt {

std::vector<Reading> MapReader::read(const MapView& map, std::span<const Vec3d> points) {
  device_.apply({ReadMap{map, points_.upload(points), readings_.resize(std::ssize(points))}}, std::ssize(points));
  return readings_.download();
}

}  // namespace molvolt
