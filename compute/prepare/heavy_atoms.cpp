// A residue is grown atom by atom. Each bond that can turn is tried at twelve torsions, and the best few partial
// conformations are carried on (a beam search). In later rounds, each residue that still clashes is grown again,
// with all the others in place.
#include "compute/prepare/heavy_atoms.hpp"

#include <algorithm>
#include <numbers>
#include <stdexcept>

#include "compute/core/elements.hpp"
#include "compute/prepare/placement.hpp"
#include "compute/topology/cell_list.hpp"

namespace molvolt {
namespace {

constexpr int kTorsions = 12;
constexpr std::size_t kBeamWidth = 16;
constexpr double kFarthestContact = 3.7;  // Å

struct Conformation {
  std::vector<Vec3d> positions;  // of the atoms grown so far
  double penalty = 0;
};

// The distance in Å below which two atoms clash. Two carbons keep farther apart than a pair that can form a hydrogen
// bond.
double contact_distance(std::uint8_t a, std::uint8_t b) {
  const auto is_polar = [](std::uint8_t element) { return element == kNitrogen || element == kOxygen; };
  if (is_metal(b)) return is_polar(a) ? 2.0 : 3.0;
  return is_polar(a) && is_polar(b) ? 2.8 : is_polar(a) || is_polar(b) ? 3.3 : kFarthestContact;
}

// This favours staggered torsions, and trans over gauche. A planar group is best at right angles to the chain.
double torsion_penalty(bool flat, double torsion) {
  return flat ? 0.1 * std::pow(std::cos(torsion), 2)
              : 0.2 * (1 + std::cos(3 * torsion)) + 0.03 * (1 + std::cos(torsion));
}

// A ResidueBuilder places the missing heavy atoms of one residue, by the beam search described above.
class ResidueBuilder {
 public:
  ResidueBuilder(Draft& draft, const CellList& cells) : draft_(draft), cells_(cells) {}

  // Returns the penalty of what it placed.
  double grow(std::vector<int> missing) && {
    std::vector<Conformation> beam(1);
    while (!missing.empty()) {
      const auto [atom, parent] = take_next(missing);
      // Pruning waits for the next bond that turns, so that a ring is judged whole.
      if (Placement(draft_, atom, parent).pivot() >= 0) beam.resize(std::min(beam.size(), kBeamWidth));
      std::vector<Conformation> longer;
      const std::vector<int> near = within_three_bonds(atom);
      for (const Conformation& conformation : beam) extend(conformation, atom, parent, near, longer);
      std::ranges::stable_sort(longer, {}, &Conformation::penalty);
      beam = std::move(longer);
      grown_.push_back(atom);
      adopt(beam.front());
    }
    return beam.front().penalty;
  }

 private:
  void adopt(const Conformation& conformation) {
    for (std::size_t n = 0; n < conformation.positions.size(); ++n) draft_.put(grown_[n], conformation.positions[n]);
  }

  // Removes from `missing` the atom whose position is best determined, and returns it with its parent.
  std::pair<int, int> take_next(std::vector<int>& missing) const {
    std::pair<int, int> best;
    Index most = -1;
    for (const int atom : missing) {
      for (const int slot : draft_.template_atom(atom).bonded) {
        const int parent = draft_.templated_residue_of(atom).first_atom + slot;
        const Index known =
            std::ranges::count_if(draft_.graph[parent], [&](int other) { return draft_.placed[other]; });
        if (!draft_.placed[parent] || draft_.element(parent) == kHydrogen || known <= most) continue;
        best = {atom, parent};
        most = known;
      }
    }
    if (most < 0) throw std::logic_error("a residue with none of its template's atoms cannot be grown");
    std::erase(missing, best.first);
    return best;
  }

  // Lists the atoms within two bonds of this one, then -1 as a separator, then those three bonds away.
  std::vector<int> within_three_bonds(int atom) const {
    std::vector<int> near{atom};
    for (std::size_t n = 0, bonds = 1; bonds <= 3; ++bonds) {
      const std::size_t end = near.size();
      if (bonds == 3) near.push_back(-1);
      for (; n < end; ++n)
        std::ranges::copy_if(draft_.graph[near[n]], std::back_inserter(near),
                             [&](int other) { return std::ranges::count(near, other) == 0; });
    }
    return near;
  }

  void extend(const Conformation& conformation, int atom, int parent, const std::vector<int>& near,
              std::vector<Conformation>& longer) {
    adopt(conformation);
    const std::vector<Contact> contacts = contacts_of(atom, parent, near);
    const Placement placement(draft_, atom, parent);
    for (int n = 0; n < (placement.pivot() < 0 ? 1 : kTorsions); ++n) {
      const double torsion = 2 * std::numbers::pi * n / kTorsions;
      Conformation& next = longer.emplace_back(conformation);
      const Vec3d at = next.positions.emplace_back(placement.position(torsion));
      if (placement.pivot() >= 0) next.penalty += torsion_penalty(draft_.is_planar(parent), torsion);
      for (const Contact& contact : contacts)
        next.penalty += std::pow(std::max(0.0, contact.distance - length(at - contact.position)), 2);
      for (const int other : draft_.graph[atom])  // a bond that closes a ring, or reaches atoms that are given
        if (other != parent && draft_.placed[other])
          next.penalty += 10 * std::pow(length(at - draft_.position(other)) - 1.5, 2);
    }
  }

  struct Contact {
    Vec3d position;
    double distance;
  };

  std::vector<Contact> contacts_of(int atom, int parent, const std::vector<int>& near) const {
    constexpr double kReach = kFarthestContact + 1.9;  // from the parent
    constexpr double kAcrossThreeBonds = 2.8;
    const auto third = std::ranges::find(near, -1);
    std::vector<Contact> contacts;
    const auto consider = [&](int other) {
      if (length(draft_.position(other) - draft_.position(parent)) > kReach) return;
      const auto found = std::ranges::find(near, other);
      if (found < third) return;
      contacts.push_back({draft_.position(other), found != near.end()
                                                      ? kAcrossThreeBonds
                                                      : contact_distance(draft_.element(atom), draft_.element(other))});
    };
    cells_.around(draft_.position(parent), kReach, consider);
    std::ranges::for_each(grown_, consider);
    return contacts;
  }

  Draft& draft_;
  const CellList& cells_;
  std::vector<int> grown_;
};

}  // namespace

void build_heavy_atoms(Draft& draft) {
  std::vector<std::vector<int>> tasks;
  for (const Draft::TemplatedResidue& templated : draft.templated) {
    std::vector<int> missing;
    for (int atom = templated.first_atom; atom < templated.end(); ++atom)
      if (!draft.placed[atom] && draft.element(atom) != kHydrogen) missing.push_back(atom);
    if (!missing.empty()) tasks.push_back(std::move(missing));
  }
  if (tasks.empty()) return;
  CellList cells(6);
  for (int atom = 0; atom < std::ssize(draft.placed); ++atom)
    if (draft.placed[atom] && draft.element(atom) != kHydrogen) cells.insert(atom, draft.position(atom));

  const auto regrow = [&](const std::vector<int>& missing) {
    for (const int atom : missing) {
      if (draft.placed[atom]) cells.erase(atom, draft.position(atom));
      draft.placed[atom] = false;
    }
    const double penalty = ResidueBuilder(draft, cells).grow(missing);
    for (const int atom : missing) cells.insert(atom, draft.position(atom));
    return penalty;
  };
  constexpr int kRounds = 4;
  constexpr double kNoClash = 0.3;
  for (int round = 0; round < kRounds; ++round)
    std::erase_if(tasks, [&](const std::vector<int>& missing) { return regrow(missing) < kNoClash && round > 0; });
}

}  // namespace molvolt
