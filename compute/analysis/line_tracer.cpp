#include "compute/analysis/line_tracer.hpp"

#include <algorithm>

#include "compute/ops/device_op.hpp"

namespace molvolt {

Index LineTracer::trace(const MapView& map, const Structure& structure, std::span<const PointCharge> atoms,
                        int wanted) {
  constexpr int kCandidates = 1 << 15;
  std::vector<bool> stops_lines(atoms.size(), !structure.has_charges);
  for (std::size_t i = 0; i < atoms.size(); ++i)
    if (atoms[i].charge != 0) stops_lines[i] = true;
  const std::vector<AtomSphere> spheres = spheres_of(structure, atoms, mask_of(std::move(stops_lines)), kSeedClearance);
  const SphereCells cells = sorter_.sort(spheres);

  device_.apply({RankSeeds{map, cells, priorities_.resize(kCandidates)}}, kCandidates);
  const std::vector<float> priorities = priorities_.download();
  std::vector<int> seeds;
  for (int n = 0; n < kCandidates; ++n)
    if (priorities[n] > 0) seeds.push_back(n);
  const Index count = std::min<Index>(wanted, std::ssize(seeds));
  std::ranges::partial_sort(seeds, seeds.begin() + count, std::greater{}, [&](int n) { return priorities[n]; });
  seeds.resize(count);

  const double step = length(map.grid.last_point() - map.grid.origin) / (1.25 * kLinePoints);
  device_.apply(
      {TraceLines{map, cells, seeds_.upload(seeds), static_cast<float>(step), points_.resize(count * kLinePoints)}},
      2 * count);
  return count;
}

}  // namespace molvolt
