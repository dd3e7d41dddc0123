#include "compute/field/separable_operator.hpp"

#include <algorithm>
#include <utility>

#include "compute/ops/device_op.hpp"

namespace molvolt {

int SeparableOperator::add_weights(std::span<const float> weights) {
  all_weights_.insert(all_weights_.end(), weights.begin(), weights.end());
  return static_cast<int>(all_weights_.size() - weights.size());
}

void SeparableOperator::add(const Move& move, const TapsOf& taps_of) {
  Vec3<int> shape = move.from.shape;
  for (int stage = 0; stage < 3; ++stage) {
    const int axis = move.axes[stage];
    Sweep sweep{.in = move.in,
                .out = move.out,
                .outer = 1,
                .inner = 1,
                .in_length = shape[axis],
                .out_length = move.to.shape[axis],
                .in_channels = stage == 0 ? 1 : move.channels,
                .out_channels = stage == 2 ? 1 : move.channels,
                .accumulate = stage == 2 && move.accumulate};
    for (int other = 0; other < 3; ++other)
      if (other != axis) (other < axis ? sweep.outer : sweep.inner) *= shape[other];
    pending_.push_back({sweep, stage, std::ssize(all_taps_)});
    for (int n = 0; n < move.channels * sweep.out_length; ++n) {
      const Taps whole = taps_of(axis, n / sweep.out_length, move.to.low[axis] + n % sweep.out_length);
      const int first = whole.first - move.from.low[axis];
      const int begin = std::max(first, 0);
      const int end = std::min(first + whole.count, sweep.in_length);
      all_taps_.push_back(begin < end ? Taps{begin, end - begin, whole.weights + begin - first} : Taps{});
    }
    shape[axis] = sweep.out_length;
  }
}

void SeparableOperator::run() {
  const std::vector<Pending> pending = std::exchange(pending_, {});
  const std::vector<Taps> taps = std::exchange(all_taps_, {});
  const std::vector<float> weights = std::exchange(all_weights_, {});
  taps_.upload(taps);
  weights_.upload(weights);
  std::array<Index, 3> most{};
  for (const Pending& one : pending) most[one.stage] = std::max(most[one.stage], one.sweep.items());
  for (int stage = 0; stage < 2; ++stage) between_[stage].resize(most[stage]);
  for (auto [sweep, stage, first_taps] : pending) {
    if (stage > 0) sweep.in = between_[stage - 1].data();
    if (stage < 2) sweep.out = between_[stage].data();
    sweep.taps = taps_.data() + first_taps;
    sweep.weights = weights_.data();
    device_.apply({sweep}, sweep.items());
  }
}

}  // namespace molvolt
