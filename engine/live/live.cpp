#include "engine/live/live.hpp"

#include <algorithm>
#include <utility>

namespace molvolt {

void History::add(double time, double seconds) {
  constexpr std::size_t kKept = 400;
  constexpr int kMedianOf = 9;
  // Fast measurements are pooled, so that the history still reaches some way back. To pick the one that ends a gap
  // would favour the long ones, which drawing has interrupted.
  constexpr double kLeastGap = 0.05;
  if (current_ == 0) pooled_.clear();
  pooled_.push_back(seconds);
  if (current_ >= kMedianOf && time - samples_.back().time < kLeastGap) return;
  seconds = median(std::exchange(pooled_, {}));
  if (samples_.size() == kKept) samples_.erase(samples_.begin());
  samples_.push_back({time, seconds, seconds});
  current_ = std::min(current_ + 1, kMedianOf);
  std::vector<double> recent(current_);
  std::ranges::transform(std::span(samples_).last(current_), recent.begin(), &Sample::seconds);
  samples_.back().median = median(recent);
}

std::optional<double> History::latest() const {
  if (current_ == 0) return std::nullopt;
  return samples_.back().median;
}

}  // namespace molvolt
