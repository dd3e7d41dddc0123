#include "compute/prepare/hydrogens.hpp"

#include <algorithm>
#include <numbers>

#include "compute/core/axes.hpp"
#include "compute/core/elements.hpp"
#include "compute/prepare/placement.hpp"
#include "compute/topology/cell_list.hpp"

namespace molvolt {
namespace {

constexpr double kPi = std::numbers::pi;
constexpr double kReach = 4.3;  // Å; heavy atoms farther from the parent, and their hydrogens, are ignored

// A Rotor is a set of hydrogens that turn together: those of a hydroxyl, thiol, amine, methyl or water.
struct Rotor {
  int parent;
  std::vector<int> hydrogens;
};

// A Neighbourhood holds the atoms around one heavy atom, and scores positions for its hydrogens by their clashes and
// hydrogen bonds.
class Neighbourhood {
 public:
  Neighbourhood(const Draft& draft, const CellList& heavy_atoms, int parent)
      : parent_(draft.position(parent)), is_donor_(draft.element(parent) != kCarbon) {
    heavy_atoms.around(parent_, kReach, [&](int atom) {
      if (atom == parent || length(draft.position(atom) - parent_) > kReach ||
          std::ranges::count(draft.graph[parent], atom) > 0)
        return;
      const std::uint8_t element = draft.element(atom);
      const double attraction = is_donor_ ? acceptor_strength(draft, atom) : 0;
      near_.push_back({draft.position(atom), is_metal(element) ? 3.2 : attraction > 0 ? 1.6 : 2.5, attraction});
      for (const int other : draft.graph[atom]) {
        if (draft.element(other) == kHydrogen && draft.placed[other])
          near_.push_back({draft.position(other), is_donor_ && element != kCarbon ? 2.4 : 2.1, 0});
      }
    });
  }

  double penalty(const Vec3d& hydrogen) const {
    constexpr double kBest = 1.9, kLongest = 2.9;  // Å from the hydrogen to an acceptor
    double sum = 0;
    for (const Near& near : near_) {
      const Vec3d offset = near.position - hydrogen;
      const double distance = length(offset);
      if (distance < near.contact) sum += 2 * (near.contact - distance) * (near.contact - distance);
      if (near.attraction == 0 || distance > kLongest) continue;
      const double straightness = std::max(0.0, dot(unit(offset), unit(hydrogen - parent_)));
      sum -= near.attraction * straightness * (kLongest - std::max(distance, kBest));
    }
    return sum;
  }

 private:
  struct Near {
    Vec3d position;
    double contact, attraction;  // the distance below which a hydrogen clashes; the strength as an acceptor
  };

  // The more negative an acceptor, the stronger. A nitrogen accepts only if it has a lone pair, as in a ring.
  static double acceptor_strength(const Draft& draft, int atom) {
    const std::vector<int>& partners = draft.graph[atom];
    const bool accepts = draft.element(atom) == kOxygen ||
                         (draft.element(atom) == kNitrogen && partners.size() == 2 &&
                          draft.element(partners[0]) == kCarbon && draft.element(partners[1]) == kCarbon) ||
                         (partners.empty() && draft.structure.atoms[atom].charge < 0);
    return accepts ? std::max(0.4, -draft.structure.atoms[atom].charge) : 0;
  }

  Vec3d parent_;
  bool is_donor_;
  std::vector<Near> near_;
};

// On a ring or a carboxyl a hydroxyl lies in the plane; elsewhere it is staggered.
double turn_penalty(bool conjugated, double torsion) {
  return conjugated ? 0.3 * (1 - std::cos(2 * torsion)) : 0.08 * (1 + std::cos(3 * torsion));
}

void place_all(Draft& draft, const Rotor& rotor, double torsion) {
  for (const int atom : rotor.hydrogens) draft.placed[atom] = false;
  for (const int atom : rotor.hydrogens) draft.put(atom, Placement(draft, atom, rotor.parent).position(torsion));
}

// Water's first hydrogen may point anywhere.
void aim_freely(Draft& draft, int atom, int parent, const Neighbourhood& around) {
  constexpr int kDirections = 64;
  const double bond = length(draft.position(atom) - draft.position(parent));
  double least = INFINITY;
  for (int n = 0; n < kDirections; ++n) {
    const Vec3d at = draft.position(parent) + spiral_direction(n, kDirections) * bond;
    if (const double penalty = around.penalty(at); penalty < least) {
      least = penalty;
      draft.put(atom, at);
    }
  }
}

void turn(Draft& draft, const CellList& heavy_atoms, Rotor rotor) {
  constexpr int kTurnsTried = 24;
  const Neighbourhood around(draft, heavy_atoms, rotor.parent);
  const bool is_water = draft.templated_residue_of(rotor.parent).residue_template->kind == Kind::water;
  place_all(draft, rotor, 0);
  if (rotor.hydrogens.size() == draft.graph[rotor.parent].size()) {  // as in water, no bond is there to turn about
    aim_freely(draft, rotor.hydrogens.back(), rotor.parent, around);
    rotor.hydrogens.pop_back();
    if (rotor.hydrogens.empty()) return;
  }
  for (const int atom : rotor.hydrogens) draft.placed[atom] = false;
  const Placement first(draft, rotor.hydrogens[0], rotor.parent);
  if (first.pivot() < 0) {  // as in ethylene, the hydrogens across a double bond have since fixed the plane
    place_all(draft, rotor, 0);
    return;
  }
  const bool conjugated = draft.is_planar(first.pivot()) && draft.element(rotor.parent) == kOxygen;
  const auto count = static_cast<int>(rotor.hydrogens.size());

  std::pair<double, double> best{INFINITY, 0};
  for (int n = 0; n < (count == 3 ? kTurnsTried / 3 : kTurnsTried); ++n) {
    const double torsion = kPi + 2 * kPi * n / kTurnsTried;
    double penalty = is_water ? 0 : count * turn_penalty(conjugated, torsion);
    if (count == 2) place_all(draft, rotor, torsion);
    for (int h = 0; h < count; ++h)
      penalty +=
          around.penalty(count == 2 ? draft.position(rotor.hydrogens[h]) : first.position(torsion + 2 * kPi * h / 3));
    if (penalty < best.first - 1e-9) best = {penalty, torsion};
  }
  place_all(draft, rotor, best.second);
}

}  // namespace

void add_hydrogens(Draft& draft) {
  CellList heavy_atoms(2 * kReach);
  std::vector<Rotor> rotors;
  for (int parent = 0; parent < std::ssize(draft.placed); ++parent) {
    if (draft.element(parent) == kHydrogen) continue;
    heavy_atoms.insert(parent, draft.position(parent));
    Rotor rotor{parent};
    std::ranges::copy_if(draft.graph[parent], std::back_inserter(rotor.hydrogens),
                         [&](int atom) { return !draft.placed[atom]; });
    if (rotor.hydrogens.empty()) continue;
    if (rotor.hydrogens.size() == draft.graph[parent].size() ||
        Placement(draft, rotor.hydrogens[0], parent).pivot() >= 0) {
      rotors.push_back(std::move(rotor));
    } else {
      place_all(draft, rotor, 0);
    }
  }
  // In the first round, each rotor sees the hydrogens of only those before it.
  for (int round = 0; round < 2; ++round)
    for (const Rotor& rotor : rotors) turn(draft, heavy_atoms, rotor);
}

}  // namespace molvolt
