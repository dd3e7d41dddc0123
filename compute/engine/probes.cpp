#include "compute/engine/probes.hpp"

#include <algorithm>

#include "compute/engine/direct_sum.hpp"

namespace molvolt {
namespace {

template <class Element>
Index bytes_of(const std::vector<Element>& elements) {
  return std::ssize(elements) * Index{sizeof(Element)};
}

}  // namespace

Prober::Prober(Device& device, const Structure& structure, std::span<const Vec3d> points)
    : device_(device),
      structure_(structure),
      points_(points),
      charges_(device.allocate(std::ssize(structure.atoms) * Index{sizeof(PointCharge)})),
      centred_points_(device.allocate(std::ssize(points) * Index{sizeof(Vec3f)})),
      readings_(device.allocate(std::ssize(points) * Index{sizeof(Reading)})) {}

std::vector<Reading> Prober::read(std::span<const Vec3d> positions, const Potential& potential) {
  const std::vector<PointCharge> charges = centred_charges(structure_, positions);
  // Rounded as the atoms are, so that a point on an atom feels no field from that atom.
  const Vec3d centre = centre_of(structure_, positions);
  std::vector<Vec3f> points(points_.size());
  std::ranges::transform(points_, points.begin(), [&](const Vec3d& point) { return (point - centre).as<float>(); });

  device_.copy(charges_.get(), charges.data(), bytes_of(charges));
  device_.copy(centred_points_.get(), points.data(), bytes_of(points));
  device_.probe({static_cast<const PointCharge*>(charges_.get()), structure_.charged(),
                 static_cast<const Vec3f*>(centred_points_.get()), std::ssize(points), potential,
                 static_cast<Reading*>(readings_.get())});
  std::vector<Reading> readings(points.size());
  device_.copy(readings.data(), readings_.get(), bytes_of(readings));
  return readings;
}

std::optional<Reading> read_from(const Map& map, const Vec3d& point) {
  constexpr double kRounding = 1e-4;  // of a cell
  const Grid& grid = map.grid;
  Vec3<Index> cell;
  Vec3d within;
  for (int axis = 0; axis < 3; ++axis) {
    const double place = (point[axis] - grid.origin[axis]) / grid.spacing[axis];
    if (grid.shape[axis] < 2 || place < -kRounding || place > static_cast<double>(grid.shape[axis] - 1) + kRounding)
      return std::nullopt;
    cell[axis] = std::clamp<Index>(static_cast<Index>(place), 0, grid.shape[axis] - 2);
    within[axis] = place - static_cast<double>(cell[axis]);
  }
  Reading reading;
  for (int corner = 0; corner < 8; ++corner) {
    const Vec3<Index> side{corner >> 2, corner >> 1 & 1, corner & 1};
    const double value = map.values[grid.offset(cell.x + side.x, cell.y + side.y, cell.z + side.z)];
    Vec3d weight;
    for (int axis = 0; axis < 3; ++axis) weight[axis] = side[axis] == 1 ? within[axis] : 1 - within[axis];
    reading.potential += value * weight.x * weight.y * weight.z;
    for (int axis = 0; axis < 3; ++axis)
      reading.field[axis] +=
          (side[axis] == 1 ? -value : value) * weight[(axis + 1) % 3] * weight[(axis + 2) % 3] / grid.spacing[axis];
  }
  return reading;
}

}  // namespace molvolt
