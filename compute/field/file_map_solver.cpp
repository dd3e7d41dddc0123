#include "compute/field/file_map_solver.hpp"

#include <algorithm>

namespace molvolt {
namespace {

std::vector<float> thinned(const Map& map, const Grid& grid) {
  const auto nearest = [&](int axis, Index n) {
    const Index cells = std::max<Index>(grid.shape[axis] - 1, 1);
    return (n * (map.grid.shape[axis] - 1) + cells / 2) / cells;
  };
  std::vector<float> values;
  values.reserve(grid.points());
  for (Index i = 0; i < grid.shape.x; ++i)
    for (Index j = 0; j < grid.shape.y; ++j)
      for (Index k = 0; k < grid.shape.z; ++k)
        values.push_back(map.values[map.grid.offset(nearest(0, i), nearest(1, j), nearest(2, k))]);
  return values;
}

}  // namespace

std::optional<SolveReport> FileMapSolver::solve(const ChargeSet& /*charges*/, const FieldTask& task, DeviceMap& map,
                                                const Pacing& pacing) {
  const Stopwatch watch;
  const Map& file = *task.file_map;
  if (task.grid.shape != file.grid.shape) {
    map.upload(task.grid, thinned(file, task.grid));
    return SolveReport{.seconds = watch.seconds()};
  }
  float* values = map.make_room(task.grid);
  const Index all = task.grid.points();
  const Index piece = points_in_piece(device_);
  for (Index first = 0; first < all; first += piece) {
    if (first > 0 && !pacing.progress(static_cast<double>(first) / static_cast<double>(all))) return std::nullopt;
    device_.copy(values + first, file.values.data() + first, std::min(piece, all - first) * Index{sizeof(float)});
  }
  return SolveReport{.seconds = watch.seconds()};
}

}  // namespace molvolt
