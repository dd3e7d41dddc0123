#include "compute/field/accuracy.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <random>
#include <vector>

#include "compute/ops/device_op.hpp"

namespace molvolt {

std::vector<double> exact_potentials(Device& device, std::span<const PointCharge> charges,
                                     const PairPotential& potential, std::span<const Vec3d> points) {
  constexpr Index kItems = 1 << 17;  // enough to fill a GPU
  const Index count = std::ssize(points);
  const Index each = std::max<Index>(256, ceil_div(std::ssize(charges) * count, kItems));
  const Index items = ceil_div(std::ssize(charges), each) * count;
  DeviceArray<Vec3d> on_device(device);
  DeviceArray<double> sums(device);
  device.apply({SumAtSamples{charges.data(), std::ssize(charges), each, on_device.upload(points), count, potential,
                             sums.resize(items)}},
               items);
  const std::vector<double> parts = sums.download();
  std::vector<double> exact(count);
  for (Index item = 0; item < items; ++item) exact[item % count] += potential.prefactor * parts[item];
  return exact;
}

Verifier::Verifier(Device& device, std::span<const PointCharge> charges, const Grid& grid,
                   const PairPotential& potential, Index samples, Index seed)
    : device_(device), places_(device) {
  constexpr int kMostRounds = 24;
  std::mt19937_64 random(seed);
  std::vector<Index> places;
  for (int round = 0; round < kMostRounds && std::ssize(places) < samples; ++round) {
    std::vector<Index> tried(8 * ceil_div((samples - std::ssize(places)) * 9 / 8, 8));
    std::vector<Vec3d> points;
    points.reserve(tried.size());
    for (Index& at : tried) points.push_back(grid.point(at = static_cast<Index>(random() % grid.points())));
    const std::vector<double> exact = exact_potentials(device, charges, potential, points);
    for (std::size_t n = 0; n < tried.size(); ++n) {
      if (std::isnan(exact[n])) continue;
      places.push_back(tried[n]);
      exact_.push_back(exact[n]);
    }
  }
  places_.upload(places);
}

Misfit Verifier::misfit_of(const float* values) const {
  DeviceArray<float> picked(device_);
  device_.apply({Gather{values, places_.data(), picked.resize(places_.size())}}, places_.size());
  const std::vector<float> got = picked.download();
  Misfit misfit;
  for (std::size_t n = 0; n < got.size(); ++n) misfit.add_point(got[n], exact_[n]);
  return misfit;
}

std::string describe_wrong(double error) {
  return fmt::format("its map is wrong: the error against float64 is {:.1e}", error);
}

double relative_error(std::span<const Vec3d> got, std::span<const Vec3d> exact) {
  double error = 0;
  double size = 0;
  for (std::size_t i = 0; i < exact.size(); ++i) {
    error += dot(got[i] - exact[i], got[i] - exact[i]);
    size += dot(exact[i], exact[i]);
  }
  return error == 0 ? 0 : std::sqrt(error / size);
}

}  // namespace molvolt
