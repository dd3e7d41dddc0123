#include "compute/field/charge_set.hpp"

#include <atomic>

namespace molvolt {

ChargeSet::ChargeSet(Device& device, std::span<const PointCharge> charges, std::span<const float> radii)
    : charges_(device), radii_(device) {
  upload(charges);
  radii_.upload(radii);
}

void ChargeSet::upload(std::span<const PointCharge> charges) {
  static std::atomic<Index> uploads = 0;
  revision_ = ++uploads;
  last_charged_ = std::ssize(charges);
  while (last_charged_ > 1 && charges[last_charged_ - 1].charge == 0) --last_charged_;
  charges_.upload(charges);
}

}  // namespace molvolt
