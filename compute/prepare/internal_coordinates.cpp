#include "compute/prepare/internal_coordinates.hpp"

#include <algorithm>

#include "compute/core/axes.hpp"

namespace molvolt {
namespace {

Axes axes_at(std::span<const Vec3d> positions, int parent, int first, int second) {
  return {positions[first] - positions[parent], positions[second] - positions[parent]};
}

}  // namespace

InternalCoordinates::InternalCoordinates(const BondGraph& graph, std::span<const Vec3d> positions,
                                         std::vector<bool> known) {
  const auto partner = [&](int atom, int except, int otherwise) {
    const auto found = std::ranges::find_if(graph[atom], [&](int other) { return known[other] && other != except; });
    return found == graph[atom].end() ? otherwise : *found;
  };
  std::vector<int> parents;
  for (int i = 0; i < std::ssize(graph); ++i)
    if (known[i]) parents.push_back(i);
  for (std::size_t n = 0; n < parents.size(); ++n) {
    const int parent = parents[n];
    for (const int atom : graph[parent]) {
      if (known[atom]) continue;
      const int first = partner(parent, parent, parent);
      const int second = partner(parent, first, partner(first, parent, parent));
      internal_.push_back({atom, parent, first, second,
                           axes_at(positions, parent, first, second).to_local(positions[atom] - positions[parent])});
      known[atom] = true;
      parents.push_back(atom);
    }
  }
}

void InternalCoordinates::place(std::span<Vec3d> positions) const {
  for (const auto& [atom, parent, first, second, offset] : internal_)
    positions[atom] = positions[parent] + axes_at(positions, parent, first, second).to_world(offset);
}

}  // namespace molvolt
