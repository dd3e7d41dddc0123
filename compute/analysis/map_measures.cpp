#include "compute/analysis/map_measures.hpp"

#include <algorithm>

#include "compute/ops/device_op.hpp"

namespace molvolt {

Histogram MapSampler::histogram(const MapView& map) {
  const Index count = std::min<Index>(map.grid.points(), 1 << 15);
  device_.apply({Scatter{map.values, map.grid.points(), samples_.resize(count)}}, count);
  Histogram histogram;
  for (const float value : samples_.download()) {
    (value < 0 ? histogram.negative : histogram.positive)[static_cast<int>(
        std::fmin(std::fmax(Histogram::bin_of(value), 0), Histogram::kBins - 1))] += 1 / static_cast<double>(count);
  }
  return histogram;
}

std::optional<Similarity> MapSampler::similarity(const MapView& first, const float* second,
                                                 std::span<const AtomSphere> spheres) {
  constexpr double kMostPoints = 100'000;
  const auto stride = static_cast<Index>(std::ceil(std::cbrt(static_cast<double>(first.grid.points()) / kMostPoints)));
  SampleSkin op{first.values, second, first.grid, stride, sorter_.sort(spheres), float{kSkinTo - kSkinFrom}};
  const Index count = op.shape().x * op.shape().y * op.shape().z;
  op.pairs = samples_.resize(2 * count);
  device_.apply({op}, count);

  const std::vector<float> pairs = samples_.download();
  SimilaritySums sums;
  for (Index n = 0; n < count; ++n)
    if (!std::isnan(pairs[2 * n])) sums.add(pairs[2 * n], pairs[2 * n + 1]);
  const auto [aa, bb, ab, points] = sums;
  if (aa * bb == 0) return std::nullopt;
  return Similarity{sums.hodgkin(), ab / std::sqrt(aa * bb),
                    std::sqrt(std::max(aa + bb - 2 * ab, 0.0) / static_cast<double>(points)), points};
}

void Averager::add(const MapView& map) {
  device_.apply({Accumulate{map.values, static_cast<double>(count_ + 1), moments_.resize(map.grid.points())}},
                map.grid.points());
  ++count_;
}

void Averager::write(Statistic statistic, DeviceArray<float>& values) const {
  device_.apply({Summarise{moments_.data(), static_cast<double>(count_), statistic == Statistic::deviation,
                           values.resize(moments_.size())}},
                moments_.size());
}

}  // namespace molvolt
