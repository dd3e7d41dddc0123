#include "compute/engine/live.hpp"

#include <algorithm>

namespace molvolt {

void History::add(double time, double seconds) {
  constexpr std::size_t kKept = 400;
  constexpr int kMedianOf = 9;
  // Fast measurements are thinned out, so that the history still reaches some way back.
  constexpr double kLeastGap = 0.05;
  if (current_ >= kMedianOf && time - samples_.back().time < kLeastGap) return;
  if (samples_.size() == kKept) samples_.erase(samples_.begin());
  samples_.push_back({time, seconds});
  current_ = std::min(current_ + 1, kMedianOf);
}

std::optional<double> History::latest() const {
  if (current_ == 0) return std::nullopt;
  std::vector<double> recent(current_);
  std::transform(samples_.end() - current_, samples_.end(), recent.begin(),
                 [](const Sample& sample) { return sample.seconds; });
  return median(recent);
}

}  // namespace molvolt
