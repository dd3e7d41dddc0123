#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "compute/core/errors.hpp"
#include "compute/core/sum_job.hpp"
#include "compute/device/device_array.hpp"

namespace molvolt {

// A Misfit measures values against exact ones. It keeps sums of squares, so that those of a map's parts can be added.
struct Misfit {
  double error = 0, size = 0;  // Σ (got - exact)², and Σ exact²

  void add(const Misfit& more) {
    error += more.error;
    size += more.size;
  }
  void add_point(double got, double exact) { add({(got - exact) * (got - exact), exact * exact}); }
  // The relative L2 error. Nothing if there was no point to measure it on.
  std::optional<double> relative() const { return size == 0 ? std::nullopt : std::optional(std::sqrt(error / size)); }
};

constexpr Index kSamplePoints = 1000;

// The potential at each point in float64, of charges in the device's memory. It is NaN where a charge is within 1 Å.
std::vector<double> exact_potentials(Device& device, std::span<const PointCharge> charges,
                                     const PairPotential& potential, std::span<const Vec3d> points);

// A Verifier checks maps against float64, on seeded grid points that each lie 1 Å or more from every atom. It takes at
// least `samples` of them, unless they are hard to find. The charges and the maps lie in the device's memory.
class Verifier {
 public:
  Verifier(Device& device, std::span<const PointCharge> charges, const Grid& grid, const PairPotential& potential,
           Index samples = kSamplePoints, Index seed = 0);

  Misfit misfit_of(const float* values) const;
  std::optional<double> error_of(const float* values) const { return misfit_of(values).relative(); }

 private:
  Device& device_;
  DeviceArray<Index> places_;
  std::vector<double> exact_;
};

// Single precision stays far below this relative error. A kernel that does not is wrong, and its time is not shown.
constexpr double kWrongAbove = 1e-4;
inline bool is_wrong(const std::optional<double>& error, double bound = kWrongAbove) {
  return error && !(*error <= bound);
}

std::string describe_wrong(double error);

double relative_error(std::span<const Vec3d> got, std::span<const Vec3d> exact);

}  // namespace molvolt
