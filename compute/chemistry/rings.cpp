#include "compute/chemistry/rings.hpp"

#include <algorithm>

namespace molvolt {

std::vector<std::vector<int>> small_rings(const Compound& compound, int largest) {
  const auto around = compound.neighbours();
  const auto are_bonded = [&](int a, int b) {
    return std::ranges::count(around[a], b, &Compound::Neighbour::atom) > 0;
  };
  std::vector<std::vector<int>> rings, paths;
  paths.reserve(compound.atoms.size());
  for (int atom = 0; atom < compound.size(); ++atom) paths.push_back({atom});
  // A ring is found from its lowest atom, and towards the lower of that one's two neighbours.
  while (!paths.empty()) {
    const std::vector<int> path = std::move(paths.back());
    paths.pop_back();
    for (const auto& [next, bond] : around[path.back()]) {
      if (next <= path[0] || std::ranges::count(path, next) > 0) continue;
      if (path.size() > 2 &&
          std::any_of(path.begin() + 1, path.end() - 1, [&](int atom) { return are_bonded(atom, next); }))
        continue;
      std::vector<int> longer = path;
      longer.push_back(next);
      if (path.size() > 1 && are_bonded(next, path[0])) {
        if (next > path[1]) rings.push_back(std::move(longer));
      } else if (std::ssize(longer) < largest) {
        paths.push_back(std::move(longer));
      }
    }
  }
  return rings;
}

}  // namespace molvolt
