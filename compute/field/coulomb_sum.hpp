#pragma once

#include <optional>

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

  double energy(const ChargeSet& charges, double prefactor);  // of all pairs

 private:
  Device& device_;
  std::optional<MultilevelSum> levels_;
};

}  // namespace molvolt
