#include "compute/chemistry/resonance.hpp"

#include <algorithm>
#include <set>

#include "compute/core/elements.hpp"

namespace molvolt {
namespace {

// A pair of electrons moves from a donor, along alternating bonds, to an acceptor.
enum class PairRole : std::uint8_t { none, donor, acceptor };

struct ResonanceForm {
  std::vector<std::int8_t> charges, orders;
  auto operator<=>(const ResonanceForm&) const = default;
};

// A ResonanceSearch lists the forms of one conjugated fragment. Every charge on a donor or an acceptor costs the same,
// so the forms of lowest energy are those with the fewest.
class ResonanceSearch {
 public:
  ResonanceSearch(const Compound& fragment, std::vector<int> other_bonds)
      : fragment_(fragment), around_(fragment.neighbours()), other_bonds_(std::move(other_bonds)) {}

  std::vector<double> mean_charges() && {
    ResonanceForm first;
    for (const Compound::Atom& atom : fragment_.atoms) first.charges.push_back(static_cast<std::int8_t>(atom.charge));
    for (const Compound::Bond& bond : fragment_.bonds) first.orders.push_back(static_cast<std::int8_t>(bond.order));
    least_ = energy(first);
    offer(first);
    while (!waiting_.empty() && least_ > 0 && steps_left_ > 0) {
      const ResonanceForm form = waiting_.extract(waiting_.begin()).value().second;
      for (int donor = 0; donor < fragment_.size(); ++donor)
        if (role(form, donor) == PairRole::donor) move_from(form, donor);
    }
    std::set<std::vector<std::int8_t>> lowest;
    for (const ResonanceForm& form : seen_)
      if (energy(form) == least_) lowest.insert(form.charges);
    std::vector<double> means(fragment_.atoms.size());
    for (const auto& charges : lowest)
      for (std::size_t n = 0; n < means.size(); ++n) means[n] += charges[n] / static_cast<double>(lowest.size());
    return means;
  }

 private:
  PairRole role(const ResonanceForm& form, int atom) const {
    const std::uint8_t element = fragment_.atoms[atom].element;
    const int degree = static_cast<int>(around_[atom].size()) + other_bonds_[atom], charge = +form.charges[atom];
    int pi_bonds = 0;
    for (const auto& [other, bond] : around_[atom]) pi_bonds += form.orders[bond] - 1;
    const bool is_terminal_chalcogen = (element == kOxygen || element == kSulfur) && degree == 1;
    if (!is_terminal_chalcogen && (element != kNitrogen || degree > 3)) return PairRole::none;
    const int of_donor = element == kNitrogen && degree == 1 ? 1 : 0, donors_charge = degree == 3 ? 0 : -1;
    if (pi_bonds == of_donor && charge == donors_charge) return PairRole::donor;
    return pi_bonds == of_donor + 1 && charge == donors_charge + 1 ? PairRole::acceptor : PairRole::none;
  }

  int energy(const ResonanceForm& form) const {
    int charged = 0;
    for (int atom = 0; atom < fragment_.size(); ++atom)
      charged += form.charges[atom] != 0 && role(form, atom) != PairRole::none ? 1 : 0;
    return charged;
  }

  // One pair of parted charges may be a step towards a low form. More would only multiply the forms.
  void offer(const ResonanceForm& form) {
    const int cost = energy(form);
    least_ = std::min(least_, cost);
    if (cost <= least_ + 2 && seen_.insert(form).second) waiting_.emplace(cost, form);
  }

  void move_from(const ResonanceForm& form, int donor) {
    ResonanceForm moved = form;
    ++moved.charges[donor];
    std::vector<int> path{donor};
    extend(form, moved, path, 0);
  }

  // NOLINTNEXTLINE(misc-no-recursion): as deep as a conjugated path is long
  void extend(const ResonanceForm& form, ResonanceForm& moved, std::vector<int>& path, int last_order) {
    const int change = path.size() % 2 == 1 ? 1 : -1;
    for (const auto& [next, bond] : around_[path.back()]) {
      if ((path.size() > 1 && form.orders[bond] != last_order - change) || std::ranges::count(path, next) > 0 ||
          --steps_left_ < 0)
        continue;
      moved.orders[bond] = static_cast<std::int8_t>(form.orders[bond] + change);
      if (change < 0 && role(form, next) == PairRole::acceptor) {
        --moved.charges[next];
        offer(moved);
        ++moved.charges[next];
      }
      path.push_back(next);
      extend(form, moved, path, form.orders[bond]);
      path.pop_back();
      moved.orders[bond] = form.orders[bond];
    }
  }

  const Compound& fragment_;
  std::vector<std::vector<Compound::Neighbour>> around_;
  std::vector<int> other_bonds_;  // of each atom, to atoms outside the fragment
  std::set<ResonanceForm> seen_;
  std::set<std::pair<int, ResonanceForm>> waiting_;  // the lowest first
  int least_ = 0;
  int steps_left_ = 60'000;
};

}  // namespace

std::vector<double> mean_formal_charges(const Compound& compound) {
  const auto around = compound.neighbours();
  std::vector<double> means;
  std::vector<int> conjugated;
  for (int atom = 0; atom < compound.size(); ++atom) {
    const std::uint8_t element = compound.atoms[atom].element;
    means.push_back(compound.atoms[atom].charge);
    if (element != kHydrogen && (element != kCarbon || around[atom].size() < 4)) conjugated.push_back(atom);
  }
  const Compound all = compound.part(conjugated);
  for (const std::vector<int>& atoms : all.molecules()) {
    const Compound fragment = all.part(atoms);
    const auto inside = fragment.neighbours();
    std::vector<int> other_bonds(atoms.size());
    for (std::size_t n = 0; n < atoms.size(); ++n)
      other_bonds[n] = static_cast<int>(around[conjugated[atoms[n]]].size() - inside[n].size());
    const std::vector<double> found = ResonanceSearch(fragment, std::move(other_bonds)).mean_charges();
    for (std::size_t n = 0; n < atoms.size(); ++n) means[conjugated[atoms[n]]] = found[n];
  }
  return means;
}

}  // namespace molvolt
