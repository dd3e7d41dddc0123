// Field lines in a map. The spheres are the atoms', grown by kSeedClearance.
#pragma once

#include <cstdint>

#include "compute/core/mesh.hpp"
#include "compute/ops/map_view.hpp"
#include "compute/ops/sphere_cells.hpp"

namespace molvolt {

constexpr float kSeedClearance = 1.4F;  // Å; nearer in, most lines only join an atom to its neighbour

// A fixed sequence of numbers from 0 to 1, four for each n, that spreads evenly (Roberts, 2018).
MOLVOLT_HOST_DEVICE float evenly(Index n, int dimension) {
  const std::uint32_t stride = dimension == 0   ? 0xdb4f0b91
                               : dimension == 1 ? 0xbbe05633
                               : dimension == 2 ? 0xa0f2ec76
                                                : 0x89e18285;
  return (static_cast<float>(static_cast<std::uint32_t>(n + 1) * stride >> 9) + 0.5F) * 0x1p-23F;
}

MOLVOLT_HOST_DEVICE Vec3f seed_point(const Grid& grid, Index n) {
  const Vec3f extent = (grid.last_point() - grid.origin).as<float>();
  return grid.origin.as<float>() + Vec3f{extent.x * evenly(n, 0), extent.y * evenly(n, 1), extent.z * evenly(n, 2)};
}

// RankSeeds gives each candidate seed a priority. Taking the highest picks each with a chance in proportion to its
// field (Duffield, Lund and Thorup, 2007), and mostly the same ones from frame to frame.
struct RankSeeds {
  MapView map;
  SphereCells cells;
  float* priorities;

  MOLVOLT_HOST_DEVICE void operator()(Index n) const {
    const Vec3f point = seed_point(map.grid, n);
    const float strength = length(map.field(point));
    priorities[n] = strength > 0 && !cells.covers(point) ? strength / evenly(n, 3) : 0;
  }
};

// TraceLines follows each half of a field line from its seed, by the midpoint rule. A half that meets an atom, the
// grid's side or a turning point stays there.
struct TraceLines {
  MapView map;
  SphereCells cells;
  const int* seeds;
  float step;
  LinePoint* lines;

  MOLVOLT_HOST_DEVICE void operator()(Index half) const {
    const int way = half % 2 == 0 ? -1 : 1;
    LinePoint* middle = lines + half / 2 * kLinePoints + kLinePoints / 2;
    const Vec3f seed = seed_point(map.grid, seeds[half / 2]);
    LinePoint here{seed, map.at(seed).value};
    if (way > 0) *middle = here;
    bool stopped = false;
    for (int n = 1; n <= kLinePoints / 2; ++n) {
      if (!stopped) {
        const float stride = static_cast<float>(way) * step;
        const Vec3f next = here.position + direction(here.position + direction(here.position) * (stride / 2)) * stride;
        const float potential = map.at(next).value;
        stopped = !((here.potential - potential) * stride > 0);  // along the field, the potential only falls
        if (!stopped) here = {next, potential};
        stopped = stopped || cells.covers(next, kSeedClearance);
      }
      middle[way * n] = here;  // NOLINT(bugprone-implicit-widening-of-multiplication-result): both are small
    }
  }

 private:
  MOLVOLT_HOST_DEVICE Vec3f direction(const Vec3f& point) const {
    const Vec3f field = map.field(point);
    return field * (1 / length(field));
  }
};

}  // namespace molvolt
