#pragma once

#include <span>
#include <vector>

#include "compute/analysis/request.hpp"
#include "compute/device/device_array.hpp"
#include "compute/ops/sphere_cells.hpp"

namespace molvolt {

struct AtomSphere {
  Sphere sphere;
  int atom;
};

// The van der Waals spheres of the atoms in the mask, grown by `margin`.
std::vector<AtomSphere> spheres_of(const Structure& structure, std::span<const PointCharge> atoms, const Mask& mask,
                                   double margin);

// The same with given radii. An atom whose radius is 0 has no sphere.
std::vector<AtomSphere> spheres_of(std::span<const float> radii, std::span<const PointCharge> atoms, const Mask& mask,
                                   double margin);

Box bounds_of(std::span<const AtomSphere> spheres);

// A SphereSorter sorts spheres into cells, in a device's memory. What it returns holds until the next call.
class SphereSorter {
 public:
  explicit SphereSorter(Device& device) : spheres_(device), atoms_(device), starts_(device) {}
  SphereCells sort(std::span<const AtomSphere> spheres);

 private:
  DeviceArray<Sphere> spheres_;
  DeviceArray<int> atoms_, starts_;
};

}  // namespace molvolt
