// Dynamic programming over the bonds. A state is the number of π bonds that each atom has so far, for those atoms that
// still have bonds to come. Molecules are thin, so there are few such atoms, and the search is exact unless the states
// pass a cap, as a fullerene's would.
#include "compute/chemistry/lewis_structure.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <string>

namespace molvolt {
namespace {

constexpr std::size_t kMostStates = 3000;

// Depth first, so that a branch is finished before the next begins. A ring's last bond comes as soon as it can.
std::vector<int> bonds_in_walking_order(const Compound& compound) {
  const auto around = compound.neighbours();
  std::vector<int> order, waiting;
  std::vector<bool> is_reached(compound.atoms.size());
  for (int seed = compound.size() - 1; seed >= 0; --seed) waiting.push_back(seed);
  while (!waiting.empty()) {
    const int atom = waiting.back();
    waiting.pop_back();
    if (is_reached[atom]) continue;
    is_reached[atom] = true;
    std::vector<Compound::Neighbour> next = around[atom];
    std::ranges::stable_sort(next, std::greater{}, [&](const auto& other) { return around[other.atom].size(); });
    for (const auto& [other, bond] : next) is_reached[other] ? order.push_back(bond) : waiting.push_back(other);
  }
  return order;
}

struct PartialChoice {
  double cost;
  std::size_t before;  // in the step before
  int pi_bonds;
};

}  // namespace

bool choose_bond_orders(Compound& compound, std::span<const PiCosts> of_atoms, std::span<const PiCosts> of_bonds) {
  using State = std::vector<std::pair<int, int>>;  // the atoms that have any π bonds, sorted, with their counts
  const std::vector<int> order = bonds_in_walking_order(compound);
  std::vector<int> bonds_to_come(compound.atoms.size());
  for (const Compound::Bond& bond : compound.bonds) ++bonds_to_come[bond.first], ++bonds_to_come[bond.second];

  // Returns what that costs.
  const auto add = [&](State& state, int atom, int pi_bonds) {
    const auto place = std::ranges::lower_bound(state, std::pair(atom, 0));
    const bool is_listed = place != state.end() && place->first == atom;
    const int count = pi_bonds + (is_listed ? place->second : 0);
    if (count > 3 ||
        std::all_of(of_atoms[atom].begin() + count, of_atoms[atom].end(), [](double c) { return std::isinf(c); }))
      return kImpossible;
    const auto next = is_listed ? state.erase(place) : place;
    if (bonds_to_come[atom] == 0) return of_atoms[atom][count];
    if (count > 0) state.insert(next, {atom, count});
    return 0.0;
  };

  std::vector<State> states(1);
  std::vector<std::vector<PartialChoice>> steps{{{0, 0, 0}}};
  for (const int n : order) {
    const Compound::Bond& bond = compound.bonds[n];
    --bonds_to_come[bond.first], --bonds_to_come[bond.second];
    std::map<State, PartialChoice> best;
    for (std::size_t before = 0; before < states.size(); ++before) {
      for (int pi_bonds = 0; pi_bonds <= 2; ++pi_bonds) {
        if (std::isinf(of_bonds[n][pi_bonds])) continue;
        State state = states[before];
        double cost = steps.back()[before].cost + of_bonds[n][pi_bonds] + add(state, bond.first, pi_bonds);
        cost += add(state, bond.second, pi_bonds);
        if (std::isinf(cost)) continue;
        const auto [place, is_new] = best.try_emplace(std::move(state), cost, before, pi_bonds);
        if (cost < place->second.cost) place->second = {cost, before, pi_bonds};
      }
    }
    if (best.empty()) return false;
    std::vector<std::pair<State, PartialChoice>> ranked(best.begin(), best.end());
    std::ranges::stable_sort(ranked, {}, [](const auto& row) { return row.second.cost; });
    ranked.resize(std::min(ranked.size(), kMostStates));
    states.clear();
    steps.emplace_back();
    for (auto& [state, choice] : ranked) {
      states.push_back(std::move(state));
      steps.back().push_back(choice);
    }
  }
  for (std::size_t step = order.size(), chosen = 0; step > 0; chosen = steps[step--][chosen].before)
    compound.bonds[order[step - 1]].order = 1 + steps[step][chosen].pi_bonds;
  return true;
}

bool rearrange_double_bonds(Compound& compound) {
  const auto around = compound.neighbours();
  std::vector<PiCosts> of_atoms(compound.atoms.size()), of_bonds;
  for (int n = 0; n < compound.size(); ++n) {
    const Compound::Atom& atom = compound.atoms[n];
    const int single = static_cast<int>(around[n].size()) + atom.hydrogens;
    const int now = compound.valence(n) - single;
    for (int pi_bonds = 0; pi_bonds < 4; ++pi_bonds) {
      const bool fits =
          charge_at_valence(atom.element, single + pi_bonds) == atom.charge && std::abs(pi_bonds - now) < 2;
      of_atoms[n][pi_bonds] = fits ? 0 : kImpossible;
    }
  }
  for (const Compound::Bond& bond : compound.bonds) {
    PiCosts& costs = of_bonds.emplace_back(PiCosts{1, 1, kImpossible, kImpossible});
    costs[bond.order - 1] = 0;
  }
  return choose_bond_orders(compound, of_atoms, of_bonds);
}

}  // namespace molvolt
