// What the two back ends' neighbour lists share. Atoms are wrapped into the box's brick and sorted along a path that
// runs up one column and down the next, so that each block of them in that order is compact. A block's list names the
// atoms, and their images, within the cutoff and a skin. It is made anew as soon as any atom has moved by half the
// skin, so no pair is missed.
#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "compute/core/cell.hpp"
#include "compute/core/topology.hpp"

namespace molvolt {

constexpr double kSkin = 1.6;  // Å

MOLVOLT_HOST_DEVICE double list_reach(double cutoff) { return cutoff + kSkin + 0.01; }  // with room for rounding

MOLVOLT_HOST_DEVICE bool has_strayed(const Vec3d& position, const Vec3d& listed) {
  return !(dot(position - listed, position - listed) < kSkin * kSkin / 4);
}

// Columns divide the box's brick across x and y, and give each atom its key along the path that sorts them.
struct Columns {
  static constexpr int kHeightBits = 20;
  int across_x, across_y;

  // Makes each column about as wide as a cube of water with a block's atoms in it.
  static Columns for_blocks(const Cell& cell, int block_atoms) {
    const auto across = [&](double side) {
      return static_cast<int>(std::clamp(side / std::cbrt(10.0 * block_atoms) + 0.5, 1.0, 64.0));
    };
    return {across(cell.a.x), across(cell.b.y)};
  }

  MOLVOLT_HOST_DEVICE int count() const { return across_x * across_y; }
  MOLVOLT_HOST_DEVICE int column(int i, int j) const { return i * across_y + (i % 2 == 0 ? j : across_y - 1 - j); }

  // The bin that a coordinate falls in, along a side that is centred on the origin.
  MOLVOLT_HOST_DEVICE static int bin(double at, double side, int bins) {
    return static_cast<int>(std::fmin(std::fmax((at / side + 0.5) * bins, 0.0), bins - 1.0));
  }

  MOLVOLT_HOST_DEVICE static std::uint32_t key(int column, double z, double side) {
    return static_cast<std::uint32_t>(column) << kHeightBits | bin(column % 2 == 0 ? z : -z, side, 1 << kHeightBits);
  }

  // An atom's place along the path.
  MOLVOLT_HOST_DEVICE std::uint32_t key(const Cell& cell, const Vec3d& position) const {
    const Vec3d at = position - cell.home_of(position);
    return key(column(bin(at.x, cell.a.x, across_x), bin(at.y, cell.b.y, across_y)), at.z, cell.c.z);
  }
};

// An image is named by its shift: so many times a, b and c, from -4 to 3 each, packed in nine bits. An image and its
// opposite lie on either side of kSameImage.
constexpr int kImageBits = 9, kSameImage = 0444;

template <class T>
MOLVOLT_HOST_DEVICE Vec3<T> shift_of(const CellOf<T>& cell, int image) {
  return cell.at(Vec3<int>{(image & 7) - 4, (image >> 3 & 7) - 4, (image >> 6) - 4}.as<T>());
}

// Calls visit(image, shifted offset) for each image that brings `offset` within `reach` of zero along every axis.
template <class T, class Visit>
MOLVOLT_HOST_DEVICE void for_each_image(const CellOf<T>& cell, const Vec3<T>& offset, const Vec3<T>& reach,
                                        Visit visit) {
  const auto along = [](const Vec3<T>& from, const Vec3<T>& edge, T at, T side, T within, auto next) {
    const auto first = static_cast<int>(std::fmax(std::ceil((-within - at) / side), T(-3)));
    for (int n = first; n <= 3 && at + static_cast<T>(n) * side <= within; ++n)
      next(n + 4, from + edge * static_cast<T>(n));
  };
  along(offset, cell.c, offset.z, cell.c.z, reach.z, [&](int k, const Vec3<T>& u) {
    along(u, cell.b, u.y, cell.b.y, reach.y, [&](int j, const Vec3<T>& v) {
      along(v, cell.a, v.x, cell.a.x, reach.x, [&](int i, const Vec3<T>& w) { visit(k << 6 | j << 3 | i, w); });
    });
  });
}

// The squared distance from a point to a box about the origin.
template <class T>
MOLVOLT_HOST_DEVICE T gap2(const Vec3<T>& point, const Vec3<T>& half) {
  const auto past = [](T at, T side) { return (std::abs(at) - side + std::abs(std::abs(at) - side)) / 2; };
  const Vec3<T> gap{past(point.x, half.x), past(point.y, half.y), past(point.z, half.z)};
  return dot(gap, gap);
}

// Exclusions list, for each atom, all the atoms that its nonbonded sum leaves out. They are those in `atoms` from
// first[atom] up to first[atom + 1].
struct Exclusions {
  std::vector<int> first{0}, atoms;

  explicit Exclusions(const Topology& topology) {
    std::vector<std::vector<int>> both = topology.exclusions;
    for (int i = 0; i < topology.atom_count(); ++i) {
      for (const int j : topology.exclusions[i]) both[j].push_back(i);
      atoms.insert(atoms.end(), both[i].begin(), both[i].end());
      first.push_back(static_cast<int>(atoms.size()));
    }
  }
};

}  // namespace molvolt
