#pragma once

#include <algorithm>
#include <array>
#include <vector>

#include "compute/core/sum_job.hpp"
#include "compute/physics/formulas.hpp"

namespace molvolt::cpu {

// A Tile is a run of atoms as the SIMD sum takes them, less those with no charge. In vacuum each has 1/q² for its
// charge, and the first `paired` are positive and negative by turns, which keeps the running sum small and so accurate.
struct Tile {
  std::vector<PointCharge> atoms;
  Index paired = 0;
  bool rest_is_negative = false;
};

inline std::vector<Tile> make_tiles(const SumJob& job, Index tile_atoms) {
  std::vector<Tile> tiles;
  for (Index first = 0; first < job.charge_count; first += tile_atoms) {
    std::array<std::vector<PointCharge>, 2> by_sign;
    for (PointCharge atom : std::span(job.charges + first, std::min(tile_atoms, job.charge_count - first))) {
      const bool in_vacuum = job.potential.law == PairLaw::vacuum;
      if (std::abs(atom.charge) < kLeastCharge) continue;
      const bool negative = in_vacuum && atom.charge < 0;
      if (in_vacuum) atom.charge = 1 / (atom.charge * atom.charge);
      by_sign[negative ? 1 : 0].push_back(atom);
    }
    const auto [fewer, more] = std::ranges::minmax({by_sign[0].size(), by_sign[1].size()});
    Tile& tile =
        tiles.emplace_back(Tile{.paired = 2 * static_cast<Index>(fewer), .rest_is_negative = by_sign[0].size() < more});
    for (std::size_t n = 0; n < more; ++n)
      for (const std::vector<PointCharge>& atoms : by_sign)
        if (n < atoms.size()) tile.atoms.push_back(atoms[n]);
  }
  return tiles;
}

}  // namespace molvolt::cpu
