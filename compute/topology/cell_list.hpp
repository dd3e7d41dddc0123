#pragma once

#include <cmath>
#include <unordered_map>
#include <vector>

#include "compute/core/vec3.hpp"

namespace molvolt {

// A CellList finds the atoms near a point, in a time that does not grow with the molecule.
class CellList {
 public:
  // No real molecule has more atoms than this in a cell. Leaving out the rest keeps a search quick on bad input.
  explicit CellList(double cell_size)
      : CellList(cell_size, static_cast<std::size_t>(32 + cell_size * cell_size * cell_size)) {}
  CellList(double cell_size, std::size_t most_in_cell) : size_(cell_size), most_(most_in_cell) {}

  void insert(int atom, const Vec3d& position) {
    if (std::vector<int>& cell = cells_[key(cell_of(position))]; cell.size() < most_) cell.push_back(atom);
  }

  void erase(int atom, const Vec3d& position) { std::erase(cells_[key(cell_of(position))], atom); }

  // Visits each atom within `reach` of the point, and some that are farther.
  template <class Visit>
  void around(const Vec3d& point, double reach, Visit visit) const {
    any(point, reach, [&](int atom) { return visit(atom), false; });
  }

  // Visits the same atoms until one passes the test, and returns whether one did.
  template <class Test>
  bool any(const Vec3d& point, double reach, Test test) const {
    const Vec3<Index> low = cell_of(point - Vec3d{reach, reach, reach});
    const Vec3<Index> high = cell_of(point + Vec3d{reach, reach, reach});
    for (Index i = low.x; i <= high.x; ++i) {
      for (Index j = low.y; j <= high.y; ++j) {
        for (Index k = low.z; k <= high.z; ++k) {
          const auto cell = cells_.find(key({i, j, k}));
          if (cell == cells_.end()) continue;
          for (const int atom : cell->second)
            if (test(atom)) return true;
        }
      }
    }
    return false;
  }

 private:
  Vec3<Index> cell_of(const Vec3d& at) const {
    return Vec3d{std::floor(at.x / size_), std::floor(at.y / size_), std::floor(at.z / size_)}.as<Index>();
  }

  static Index key(const Vec3<Index>& cell) {
    constexpr Index kSpan = 1'048'573;  // more cells than the largest coordinates can reach
    return (cell.x * kSpan + cell.y) * kSpan + cell.z;
  }

  double size_;
  std::size_t most_;
  std::unordered_map<Index, std::vector<int>> cells_;
};

}  // namespace molvolt
