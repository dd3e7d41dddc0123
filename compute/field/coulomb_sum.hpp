#pragma once

#include <optional>
#include <span>
#include <vector>

#include "compute/field/charge_set.hpp"
#include "compute/field/multilevel_sum.hpp"

namespace molvolt {

// A CoulombSum gives scattered sites the potential of a set of charges in a uniform medium. It sums directly, or by
// multilevel summation if the charges are many.
class CoulombSum {
 public:
  explicit CoulombSum(Device& device) : device_(device) {}

  // The potential is `prefactor` Σ q/r. The sites lie in the device's memory, and within the box.
  void sum(const ChargeSet& charges, double prefactor, const Box& box, CoulombSite* sites, Index count);

  // The same, from and to the host.
  std::vector<double> potentials_at(const ChargeSet& charges, double prefactor, std::span<const Vec3f> points);

  // Each atom's half of its energy with all the others. They add up to the energy of all pairs.
  std::vector<double> energies(const ChargeSet& charges, double prefactor);

 private:
  Device& device_;
  std::optional<MultilevelSum> levels_;
  DeviceArray<CoulombSite> sites_{device_};
};

}  // namespace molvolt
