// The α and 3-10 helices and the ladders of DSSP (Kabsch and Sander, Biopolymers 22:2577, 1983), without its bulges.
#include "compute/analysis/secondary_structure.hpp"

#include <algorithm>

#include "compute/topology/cell_list.hpp"
#include "compute/topology/residue_kinds.hpp"

namespace molvolt {
namespace {

// For each residue, those whose NH is bonded to its CO.
std::vector<std::vector<int>> hydrogen_bonds(const Structure& structure) {
  constexpr double kCoupling = 0.084 * 332, kWeakest = -0.5, kFarthest = 5.2, kLongestPeptideBond = 2;
  const std::vector<Backbone> backbones = backbones_of(structure);
  const std::vector<Vec3d>& at = structure.positions;
  const auto is_whole = [&](int r) {
    return std::min({backbones[r].n, backbones[r].ca, backbones[r].c, backbones[r].o}) >= 0;
  };
  CellList acceptors(kFarthest);
  for (int r = 0; r < std::ssize(backbones); ++r)
    if (is_whole(r)) acceptors.insert(r, at[backbones[r].o]);

  std::vector<std::vector<int>> donors(backbones.size());
  for (int r = 1; r < std::ssize(backbones); ++r) {
    if (!is_whole(r) || !is_whole(r - 1) || structure.residues[r].name == "PRO") continue;
    const Vec3d n = at[backbones[r].n];
    if (length(n - at[backbones[r - 1].c]) > kLongestPeptideBond) continue;
    const Vec3d away = at[backbones[r - 1].c] - at[backbones[r - 1].o];
    const Vec3d h = n + away * (1 / length(away));
    acceptors.around(n, kFarthest, [&](int other) {
      const Vec3d c = at[backbones[other].c];
      const Vec3d o = at[backbones[other].o];
      const double energy = kCoupling * (1 / length(o - n) + 1 / length(c - h) - 1 / length(o - h) - 1 / length(c - n));
      if (other != r && other != r - 1 && energy < kWeakest) donors[other].push_back(r);
    });
  }
  return donors;
}

}  // namespace

std::vector<Fold> secondary_structure(const Structure& structure) {
  const std::vector<std::vector<int>> donors = hydrogen_bonds(structure);
  const int count = static_cast<int>(donors.size());
  const auto bond = [&](int co, int nh) { return co >= 0 && co < count && std::ranges::count(donors[co], nh) > 0; };
  const auto parallel = [&](int i, int j) {
    return (bond(i - 1, j) && bond(j, i + 1)) || (bond(j - 1, i) && bond(i, j + 1));
  };
  const auto antiparallel = [&](int i, int j) {
    return (bond(i, j) && bond(j, i)) || (bond(i - 1, j + 1) && bond(j - 1, i + 1));
  };

  std::vector<Fold> folds(count, Fold::coil);
  const auto mark_helices = [&](int turn) {
    for (int i = 1; i < count; ++i)
      if (bond(i - 1, i - 1 + turn) && bond(i, i + turn)) std::fill_n(folds.begin() + i, turn, Fold::helix);
  };
  mark_helices(3);
  for (int co = 0; co < count; ++co) {
    for (const int nh : donors[co]) {
      // The bridges that this bond can be part of; each needs a second beside it.
      for (const auto& [i, j] :
           {AtomPair{co, nh}, AtomPair{co + 1, nh}, AtomPair{co, nh - 1}, AtomPair{co + 1, nh - 1}}) {
        const bool in_ladder = (parallel(i, j) && (parallel(i + 1, j + 1) || parallel(i - 1, j - 1))) ||
                               (antiparallel(i, j) && (antiparallel(i + 1, j - 1) || antiparallel(i - 1, j + 1)));
        if (in_ladder && std::abs(i - j) > 2) folds[i] = folds[j] = Fold::strand;
      }
    }
  }
  mark_helices(4);
  return folds;
}

}  // namespace molvolt
