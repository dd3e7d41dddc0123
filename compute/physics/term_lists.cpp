#include "compute/physics/term_lists.hpp"

#include <algorithm>
#include <numeric>

namespace molvolt {
namespace {

// The slopes of the periodic cubic spline through every `stride`-th node from `first` on. Each sweep halves the error.
void fit_slopes(CmapNode* first, Index stride, Index size, double CmapNode::* value, double CmapNode::* slope) {
  const auto node = [&](Index n) -> CmapNode& { return first[(n + size) % size * stride]; };
  for (int sweep = 0; sweep < 50; ++sweep) {
    for (Index n = 0; n < size; ++n)
      node(n).*slope = (3 * (node(n + 1).*value - node(n - 1).*value) - node(n - 1).*slope - node(n + 1).*slope) / 4;
  }
}

std::vector<CmapNode> splined(const CmapGrid& grid) {
  std::vector<CmapNode> nodes(grid.values.size());
  for (std::size_t n = 0; n < nodes.size(); ++n) nodes[n].value = grid.values[n];
  const Index size = grid.size;
  for (Index i = 0; i < size; ++i) fit_slopes(&nodes[i * size], 1, size, &CmapNode::value, &CmapNode::by_psi);
  for (Index j = 0; j < size; ++j) {
    fit_slopes(&nodes[j], size, size, &CmapNode::value, &CmapNode::by_phi);
    fit_slopes(&nodes[j], size, size, &CmapNode::by_psi, &CmapNode::by_both);
  }
  return nodes;
}

// RigidPairs tell which atoms keep their distance: the ends of a constrained bond, and an extra point with the atoms of
// a frame that is made of such bonds.
class RigidPairs {
 public:
  explicit RigidPairs(const Topology& topology) : carriers_(topology.atom_count()) {
    for (const Bond& bond : topology.bonds)
      if (bond.to_hydrogen) constrained_.emplace_back(std::minmax(bond.atom[0], bond.atom[1]));
    std::ranges::sort(constrained_);
    std::iota(carriers_.begin(), carriers_.end(), 0);
    for (const ExtraPoint& point : topology.extra_points) {
      const int a = point.arms[0][0], b = point.arms[1][0];
      if (has(point.parent, a) && has(point.parent, b) && has(a, b)) carriers_[point.atom] = point.parent;
    }
  }

  bool has(int i, int j) const {
    const std::pair<int, int> pair = std::minmax(carriers_[i], carriers_[j]);
    return pair.first == pair.second || std::ranges::binary_search(constrained_, pair);
  }

 private:
  std::vector<std::pair<int, int>> constrained_;
  std::vector<int> carriers_;  // each atom itself, or the parent of an extra point with a rigid frame
};

}  // namespace

TermLists list_terms(const System& system, const std::function<const void*(const void* bytes, Index size)>& keep) {
  const Topology& topology = system.topology;
  const auto kept = [&]<class Item>(const std::vector<Item>& items) {
    return static_cast<const Item*>(keep(items.data(), std::ssize(items) * Index{sizeof(Item)}));
  };
  std::vector<const CmapNode*> grids;
  grids.reserve(topology.cmap_grids.size());
  for (const CmapGrid& grid : topology.cmap_grids) grids.push_back(kept(splined(grid)));
  std::vector<SplinedCmap> cmaps(topology.cmaps.size());
  for (std::size_t n = 0; n < cmaps.size(); ++n) {
    const Cmap& cmap = topology.cmaps[n];
    cmaps[n] = {{}, topology.cmap_grids[cmap.grid].size, grids[cmap.grid]};
    std::ranges::copy(cmap.atom, cmaps[n].atom);
  }

  std::array<std::vector<Bond>, 2> bonds;  // flexible, and rigid
  const RigidPairs rigid(topology);
  for (const Bond& bond : topology.bonds) bonds[rigid.has(bond.atom[0], bond.atom[1]) ? 1 : 0].push_back(bond);
  std::array<std::vector<ExcludedPair>, 2> excluded;
  if (system.settings.solvent == Solvent::pme) {
    const double alpha = Ewald(system).alpha;
    for (int i = 0; i < topology.atom_count(); ++i)
      for (const int j : topology.exclusions[i])
        excluded[rigid.has(i, j) ? 1 : 0].push_back(
            {{i, j}, kCoulomb * topology.charges[i] * topology.charges[j], alpha});
  }

  TermLists lists{};
  const auto add = [&]<class Term>(TermLists::List<Term>& list, const std::vector<Term>& terms, bool flexible) {
    list = {kept(terms), static_cast<int>(terms.size())};
    lists.all_slots += list.slots();
    if (!flexible) return;
    lists.flexible_slots += list.slots();
    for (const Term& term : terms)
      lists.flexible_atoms = std::max(lists.flexible_atoms, std::ranges::max(term.atom) + 1);
  };
  add(lists.cmaps, cmaps, true);
  add(lists.torsions, topology.torsions, true);
  add(lists.angles, topology.angles, true);
  add(lists.pairs, topology.pairs14, true);
  add(lists.excluded, excluded[0], true);
  add(lists.bonds, bonds[0], true);
  add(lists.rigid_excluded, excluded[1], false);
  add(lists.rigid_bonds, bonds[1], false);
  return lists;
}

}  // namespace molvolt
