#include "compute/field/charge_set.hpp"

#include <algorithm>
#include <atomic>

namespace molvolt {

ChargeSet::ChargeSet(Device& device, std::span<const PointCharge> charges, std::span<const float> radii)
    : charges_(device), radii_(device) {
  upload(charges);
  set_radii(radii);
}

void ChargeSet::set_radii(std::span<const float> radii) {
  has_point_charges_ = std::ranges::count(radii, 0.0F) > 0;
  radii_.upload(radii);
}

void ChargeSet::upload(std::span<const PointCharge> charges) {
  static std::atomic<Index> uploads = 0;
  revision_ = ++uploads;
  charged_count_ = std::ssize(charges);
  while (charged_count_ > 1 && charges[charged_count_ - 1].charge == 0) --charged_count_;
  charges_.upload(charges);
}

}  // namespace molvolt
