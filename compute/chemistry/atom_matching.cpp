#include "compute/chemistry/atom_matching.hpp"

#include <algorithm>
#include <cmath>

#include "compute/chemistry/perception.hpp"
#include "compute/core/elements.hpp"
#include "compute/core/text.hpp"

namespace molvolt {
namespace {

Compound without_bonds_to_metals(Compound compound) {
  std::erase_if(compound.bonds, [&](const Compound::Bond& bond) {
    return is_metal(compound.atoms[bond.first].element) || is_metal(compound.atoms[bond.second].element);
  });
  return compound;
}

std::string plain_name(const std::string& name) {
  std::string plain = in_capitals(name);
  std::ranges::replace(plain, '*', '\'');
  return plain;
}

// A BondMatcher searches depth first, and drops any branch that already suits the lengths worse than the best match.
class BondMatcher {
 public:
  BondMatcher(const Compound& given, const Compound& definition)
      : given_(given),
        definition_(without_bonds_to_metals(definition)),
        given_around_(given.neighbours()),
        around_(definition_.neighbours()),
        match_(given.atoms.size(), -1),
        is_taken_(definition.atoms.size()) {
    for (const std::vector<int>& atoms : given.molecules()) order_.insert(order_.end(), atoms.begin(), atoms.end());
  }

  std::optional<std::vector<int>> find() && {
    extend(0, 0, definition_.size() - given_.size());
    return best_;
  }

 private:
  // Infinite if the atom cannot be this one.
  double cost_of(int atom, int candidate) const {
    if (is_taken_[candidate] || definition_.atoms[candidate].element != given_.atoms[atom].element ||
        around_[candidate].size() < given_around_[atom].size())
      return INFINITY;
    double cost = 0;
    Index matched = 0;
    for (const auto& [other, given_bond] : given_around_[atom]) {
      if (match_[other] < 0) continue;
      const auto next = std::ranges::find(around_[candidate], match_[other], &Compound::Neighbour::atom);
      if (next == around_[candidate].end()) return INFINITY;
      const Compound::Atom &a = given_.atoms[atom], &b = given_.atoms[other];
      cost += std::pow(
          length(a.position - b.position) - usual_length(a.element, b.element, definition_.bonds[next->bond].order), 2);
      ++matched;
    }
    const auto is_taken = [&](const Compound::Neighbour& next) { return is_taken_[next.atom]; };
    return std::ranges::count_if(around_[candidate], is_taken) == matched ? cost : INFINITY;
  }

  // NOLINTNEXTLINE(misc-no-recursion): as deep as the compound has atoms
  void extend(std::size_t done, double cost, int missing) {
    if (done == order_.size()) {
      best_ = match_;
      least_ = cost - 1e-3;  // one that is only as good is not worth the search
      return;
    }
    const int atom = order_[done];
    std::vector<std::pair<double, int>> candidates;
    const auto consider = [&](int candidate) {
      if (missing > 0 || around_[candidate].size() == given_around_[atom].size())
        candidates.emplace_back(cost + cost_of(atom, candidate), candidate);
    };
    const auto anchor =
        std::ranges::find_if(given_around_[atom], [&](const auto& next) { return match_[next.atom] >= 0; });
    if (anchor != given_around_[atom].end()) {
      for (const auto& [candidate, bond] : around_[match_[anchor->atom]]) consider(candidate);
    } else {
      for (int candidate = 0; candidate < definition_.size(); ++candidate) consider(candidate);
    }
    std::ranges::sort(candidates);
    for (const auto& [total, candidate] : candidates) {
      if (total >= least_ || --steps_left_ < 0) break;
      match_[atom] = candidate;
      is_taken_[candidate] = true;
      extend(done + 1, total, missing);
      is_taken_[candidate] = false;
    }
    match_[atom] = -1;
  }

  const Compound& given_;
  Compound definition_;
  std::vector<std::vector<Compound::Neighbour>> given_around_, around_;
  std::vector<int> order_, match_;
  std::vector<bool> is_taken_;
  std::optional<std::vector<int>> best_;
  double least_ = INFINITY;
  int steps_left_ = 50'000;
};

}  // namespace

std::optional<std::vector<int>> match_by_names(const Compound& given, const Compound& definition, int most_faults) {
  constexpr double kMostStretched = 0.6, kSurelyBonded = 0.15;  // Å over the sum of the covalent radii
  std::vector<int> match, given_as(definition.atoms.size(), -1);
  for (const Compound::Atom& atom : given.atoms) {
    const int found = definition.find(plain_name(atom.name));
    if (found < 0 || given_as[found] >= 0) return std::nullopt;
    given_as[found] = static_cast<int>(match.size());
    match.push_back(found);
  }
  const auto excess = [&](int a, int b) {
    return length(given.atoms[given_as[a]].position - given.atoms[given_as[b]].position) -
           covalent_radius(definition.atoms[a].element) - covalent_radius(definition.atoms[b].element);
  };
  const Compound organic = without_bonds_to_metals(definition);
  for (const Compound::Bond& bond : organic.bonds)
    if (given_as[bond.first] >= 0 && given_as[bond.second] >= 0 && excess(bond.first, bond.second) > kMostStretched)
      --most_faults;
  const auto around = definition.neighbours();
  for (const Compound::Bond& bond : given.bonds) {
    const int a = match[bond.first], b = match[bond.second];
    if (!is_metal(definition.atoms[a].element) && !is_metal(definition.atoms[b].element) &&
        excess(a, b) < kSurelyBonded && std::ranges::count(around[a], b, &Compound::Neighbour::atom) == 0)
      --most_faults;
  }
  return most_faults < 0 ? std::nullopt : std::optional(match);
}

std::optional<std::vector<int>> match_by_places(const Compound& given, const Compound& definition) {
  std::vector<int> match;
  for (const Compound::Atom& atom : given.atoms) {
    const auto found = std::ranges::find_if(definition.atoms, [&](const Compound::Atom& other) {
      return other.element == atom.element && length(other.position - atom.position) < kSamePlace;
    });
    if (found == definition.atoms.end() || std::ranges::count(match, found - definition.atoms.begin()) > 0)
      return std::nullopt;
    match.push_back(static_cast<int>(found - definition.atoms.begin()));
  }
  return match;
}

std::optional<std::vector<int>> match_by_bonds(const Compound& given, const Compound& definition) {
  return given.size() > definition.size() ? std::nullopt : BondMatcher(given, definition).find();
}

}  // namespace molvolt
