#include "compute/topology/renumbering.hpp"

#include <algorithm>

#include "compute/topology/bonds.hpp"

namespace molvolt {

void keep_atoms(Structure& structure, Topology& topology, std::span<const int> kept) {
  std::vector<int> numbers(structure.atoms.size(), -1);
  for (int n = 0; n < std::ssize(kept); ++n) numbers[kept[n]] = n;
  const auto select = [&]<class Value>(std::vector<Value>& values) {
    std::vector<Value> selected;
    selected.reserve(kept.size());
    for (const int atom : kept) selected.push_back(std::move(values[atom]));
    values = std::move(selected);
  };
  const auto renumber = [&](std::span<int> atoms) {
    for (int& atom : atoms) atom = numbers[atom];
  };
  const auto renumber_terms = [&](auto& terms) {
    for (auto& term : terms) renumber(term.atom);
    std::erase_if(terms, [](const auto& term) { return std::ranges::count(term.atom, -1) > 0; });
  };

  select(structure.atoms);
  select(structure.positions);
  structure.bonds = bonds_among(structure.bonds, kept);
  structure.links = bonds_among(structure.links, kept);
  if (structure.report)
    for (IonisableGroup& group : structure.report->ionisable) renumber(group.atoms);

  select(topology.charges);
  select(topology.masses);
  select(topology.types);
  topology.born_radii = topology.born_screens = {};
  renumber_terms(topology.bonds);
  renumber_terms(topology.angles);
  renumber_terms(topology.torsions);
  renumber_terms(topology.pairs14);
  renumber_terms(topology.cmaps);
  std::erase_if(topology.extra_points, [&](const ExtraPoint& point) { return numbers[point.atom] < 0; });
  for (ExtraPoint& point : topology.extra_points) {
    point.atom = numbers[point.atom];
    point.parent = numbers[point.parent];
    for (auto& arm : point.arms) renumber(arm);
  }
  std::vector<std::vector<int>> exclusions(kept.size());
  for (const int atom : kept)
    for (const int other : topology.exclusions[atom])
      if (const int i = numbers[atom], j = numbers[other]; j >= 0) exclusions[std::min(i, j)].push_back(std::max(i, j));
  for (std::vector<int>& later : exclusions) std::ranges::sort(later);
  topology.exclusions = std::move(exclusions);
}

}  // namespace molvolt
