#include "compute/core/compound.hpp"

#include <algorithm>

#include "compute/core/elements.hpp"

namespace molvolt {

int Compound::charge() const {
  int sum = 0;
  for (const Atom& atom : atoms) sum += atom.charge;
  return sum;
}

std::vector<Vec3d> Compound::positions() const {
  std::vector<Vec3d> all(atoms.size());
  std::ranges::transform(atoms, all.begin(), &Atom::position);
  return all;
}

int Compound::find(const std::string& atom_name) const {
  const auto found = std::ranges::find(atoms, atom_name, &Atom::name);
  return found == atoms.end() ? -1 : static_cast<int>(found - atoms.begin());
}

std::vector<std::vector<Compound::Neighbour>> Compound::neighbours() const {
  std::vector<std::vector<Neighbour>> lists(atoms.size());
  for (int n = 0; n < std::ssize(bonds); ++n) {
    lists[bonds[n].first].push_back({bonds[n].second, n});
    lists[bonds[n].second].push_back({bonds[n].first, n});
  }
  for (std::vector<Neighbour>& list : lists) std::ranges::sort(list, {}, &Neighbour::atom);
  return lists;
}

int Compound::valence(int atom) const {
  int sum = atoms[atom].hydrogens;
  for (const Bond& bond : bonds) sum += bond.first == atom || bond.second == atom ? bond.order : 0;
  return sum;
}

std::vector<std::vector<int>> Compound::molecules() const {
  const auto around = neighbours();
  std::vector<std::vector<int>> sets;
  std::vector<bool> is_taken(atoms.size());
  for (int seed = 0; seed < size(); ++seed) {
    if (is_taken[seed]) continue;
    is_taken[seed] = true;
    std::vector<int>& set = sets.emplace_back(1, seed);
    for (std::size_t n = 0; n < set.size(); ++n) {
      for (const Neighbour& next : around[set[n]]) {
        if (!is_taken[next.atom]) set.push_back(next.atom);
        is_taken[next.atom] = true;
      }
    }
  }
  return sets;
}

Compound Compound::part(std::span<const int> kept) const {
  Compound result{name};
  std::vector<int> places(atoms.size(), -1);
  for (const int atom : kept) {
    places[atom] = result.size();
    result.atoms.push_back(atoms[atom]);
  }
  for (const auto& [first, second, order, side] : bonds)
    if (places[first] >= 0 && places[second] >= 0) result.bonds.push_back({places[first], places[second], order, side});
  return result;
}

Compound Compound::with_hydrogens_counted() const {
  Compound counted = *this;
  const auto is_hydrogen = [&](int atom) { return atoms[atom].element == kHydrogen; };
  for (const Bond& bond : bonds)
    if (is_hydrogen(bond.first) != is_hydrogen(bond.second))
      ++counted.atoms[is_hydrogen(bond.first) ? bond.second : bond.first].hydrogens;
  std::vector<int> heavy;
  for (int atom = 0; atom < size(); ++atom)
    if (!is_hydrogen(atom)) heavy.push_back(atom);
  return counted.part(heavy);
}

int charge_at_valence(std::uint8_t element, int valence) {
  switch (lighter_analogue(element)) {
    case kCarbon: return element == kBoron ? 3 - valence : valence - 4;
    case kNitrogen: return valence - 3;
    case kOxygen: return valence - 2;
    case kPhosphorus: return valence == 6 ? -1 : valence == 5 ? 0 : valence - 3;
    case kSulfur: return valence < 2 ? valence - 2 : valence % 2;
    default: return !is_halogen(element) ? 0 : valence == 0 ? -1 : 1 - valence % 2;
  }
}

}  // namespace molvolt
