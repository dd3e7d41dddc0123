// Each choice of bond orders gets a cost, roughly the negative logarithm of how likely the shape is under it. An atom's
// cost comes from how flat it is, its angle, its rings and how short its bonds are; a bond's from its length and twist.
#include "compute/chemistry/perception.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <utility>

#include "compute/chemistry/lewis_structure.hpp"
#include "compute/chemistry/rings.hpp"
#include "compute/core/axes.hpp"
#include "compute/core/elements.hpp"

namespace molvolt {
namespace {

constexpr double kDegreesPerRadian = 180 / std::numbers::pi;

// Evidence is capped, so that one odd measure cannot outvote all others.
double capped(double evidence, double most) { return std::clamp(evidence, -most, most); }

// A Perception holds what the costs are worked out from.
class Perception {
 public:
  Perception(const Compound& compound, bool adds_hydrogens)
      : compound_(compound),
        around_(compound.neighbours()),
        adds_hydrogens_(adds_hydrogens),
        rings_(compound.atoms.size()) {
    for (const std::vector<int>& ring : small_rings(compound, 7)) {
      double pucker = 0;
      for (std::size_t n = 0; n < ring.size(); ++n)
        pucker = std::max(pucker, twist(ring[n], ring[(n + 1) % ring.size()], ring[(n + 2) % ring.size()],
                                        ring[(n + 3) % ring.size()]));
      for (const int atom : ring) {
        Rings& of_atom = rings_[atom];
        of_atom.smallest = std::min(of_atom.smallest, static_cast<int>(ring.size()));
        if (ring.size() >= 5 && pucker < 10) of_atom.is_flat = true;
      }
    }
  }

  PiCosts of_atom(int atom) const {
    PiCosts costs = by_valence(atom);
    const double unsaturated = adds_hydrogens_ ? evidence_of_pi_bond(atom) : 0, linear = evidence_of_linearity(atom);
    costs[0] += std::max(unsaturated, 0.0) + std::max(linear, 0.0);
    costs[1] += std::max(-unsaturated, 0.0) + std::max(linear, 0.0);
    costs[2] += std::max(-linear, 0.0);
    return costs;
  }

  PiCosts of_bond(const Compound::Bond& bond) const {
    PiCosts costs{kImpossible, kImpossible, kImpossible, kImpossible};
    if (bond.order != Compound::Bond::kUnknown && bond.order != Compound::Bond::kAromatic) {
      costs = {12, 12, 12, kImpossible};  // programs' MOL2 files have wrong orders for nitro groups and amidinium ions
      costs[bond.order - 1] = 0;
    } else {
      const double distance = length(at(bond.first) - at(bond.second));
      const auto miss = [&](int order) {
        return distance - usual_length(element(bond.first), element(bond.second), order);
      };
      // Zero lies at the length of an aromatic bond, a third of the way from a double bond to a single one.
      const bool is_terminal = degree(bond.first) == 1 || degree(bond.second) == 1;
      const double longer = is_terminal ? 0.5 * (miss(2) + miss(1)) + 0.02 : (2 * miss(2) + miss(1)) / 3;
      costs = {0, capped((is_terminal ? 45 : 22) * longer, 6) + std::min(4.0, std::max(0.0, twist_of(bond) - 22) / 6),
               0, kImpossible};
      costs[2] = costs[1] + capped(20 * (miss(2) + miss(3)), 6);
    }
    for (const int end : {bond.first, bond.second})
      if (element(end) == kHydrogen || (is_halogen(element(end)) && degree(end) == 1))
        costs[1] = costs[2] = kImpossible;
    return costs;
  }

  int degree(int atom) const { return static_cast<int>(around_[atom].size()) + compound_.atoms[atom].hydrogens; }

  // A nitro group's or an N-oxide's oxygen is no hydroxyl.
  bool is_oxide(int atom) const {
    if (element(atom) != kOxygen || around_[atom].size() != 1) return false;
    const int parent = around_[atom][0].atom;
    return element(parent) == kNitrogen && compound_.valence(parent) == 4;
  }

 private:
  struct Rings {
    int smallest = 99;
    bool is_flat = false;  // any of five atoms or more
  };

  const Vec3d& at(int atom) const { return compound_.atoms[atom].position; }
  std::uint8_t element(int atom) const { return compound_.atoms[atom].element; }
  Vec3d arm(int atom, std::size_t n) const { return at(around_[atom][n].atom) - at(atom); }

  // How far the torsion is from cis or trans, in degrees.
  double twist(int a, int b, int c, int d) const {
    const Vec3d axis = at(c) - at(b);
    const double degrees = degrees_between(cross(axis, at(a) - at(b)), cross(axis, at(d) - at(c)));
    return std::min(degrees, 180 - degrees);
  }

  double twist_of(const Compound::Bond& bond) const {
    double sum = 0;
    int count = 0;
    for (const int end : {bond.first, bond.second})
      if (around_[end].size() > 3 || evidence_of_linearity(end) > 0 || element(end) > 10) return 0;
    for (const auto& [before, first_bond] : around_[bond.first]) {
      for (const auto& [after, second_bond] : around_[bond.second]) {
        if (before == bond.second || after == bond.first || before == after) continue;
        sum += twist(before, bond.first, bond.second, after);
        ++count;
      }
    }
    return count == 0 ? 0 : sum / count;
  }

  int terminal_neighbours(int atom, std::initializer_list<std::uint8_t> elements) const {
    return static_cast<int>(std::ranges::count_if(around_[atom], [&](const Compound::Neighbour& next) {
      return degree(next.atom) == 1 && std::ranges::count(elements, lighter_analogue(element(next.atom))) > 0;
    }));
  }

  // A valence that is too low is filled with hydrogens, if those may be added. Any charge that is left costs.
  PiCosts by_valence(int atom) const {
    const std::uint8_t kind = lighter_analogue(element(atom));
    const int oxygens = terminal_neighbours(atom, {kOxygen});
    const bool is_hypervalent = kind == kPhosphorus || kind == kSulfur || is_halogen(kind);
    PiCosts costs{};
    for (int pi_bonds = 0; pi_bonds < 4; ++pi_bonds) {
      const int valence = degree(atom) + pi_bonds;
      const int charge = charge_at_valence(element(atom), valence);
      double& cost = costs[pi_bonds];
      if (valence > (is_halogen(kind)  ? 7
                     : is_hypervalent  ? 6
                     : kind == kOxygen ? 3
                                       : 4) ||
          (element(atom) == kBoron && pi_bonds > 0) || (kind == kPhosphorus && pi_bonds > 1)) {
        cost = kImpossible;
      } else if (is_hypervalent && degree(atom) >= 3) {
        const int wanted = std::min(terminal_neighbours(atom, {kOxygen, kSulfur, kNitrogen}),
                                    kind == kPhosphorus ? 1 : degree(atom) - (kind == kSulfur ? 2 : 1));
        const bool is_phosphine_like = kind == kPhosphorus && degree(atom) == 3 && (oxygens == 0 || !adds_hydrogens_);
        cost = is_phosphine_like  ? 12.0 * pi_bonds
               : degree(atom) > 4 ? 12.0 * pi_bonds
                                  : 14.0 * std::abs(pi_bonds - wanted);
      } else if (is_hypervalent && valence > 3) {
        cost = oxygens == 2 ? 0 : 20;
      } else if (charge > 0) {
        const bool is_usual = kind == kNitrogen && (oxygens > 0 || pi_bonds == 2);
        cost = kind != kNitrogen ? 14 : oxygens > 1 ? -8 : is_usual ? 1.5 : 6;
      } else if (charge < 0 && !adds_hydrogens_) {
        cost = -charge * (kind == kCarbon ? 16 : kind == kNitrogen ? 6 : 3);
      }
    }
    return costs;
  }

  double evidence_of_linearity(int atom) const {
    const std::uint8_t kind = element(atom);
    if ((kind != kCarbon && kind != kNitrogen) || around_[atom].size() > 2 || around_[atom].empty()) return 0;
    if (around_[atom].size() == 2) return capped((degrees_between(arm(atom, 0), arm(atom, 1)) - 152) / 2, 12);
    const int parent = around_[atom][0].atom;
    const bool may_be = around_[parent].size() == 1 ||
                        (around_[parent].size() == 2 && degrees_between(arm(parent, 0), arm(parent, 1)) > 152);
    return may_be ? 0 : -12;
  }

  // Positive if the atom seems to have a π bond.
  double evidence_of_pi_bond(int atom) const {
    const std::size_t neighbours = around_[atom].size();
    const Rings& rings = rings_[atom];
    if (element(atom) == kNitrogen)
      return neighbours == 2 && rings.is_flat ? 1.2 : neighbours == 2 && rings.smallest == 99 ? -0.3 : 0;
    if (element(atom) != kCarbon || neighbours < 2 || neighbours > 3) return 0;

    double shortening = 0;
    for (std::size_t n = 0; n < neighbours; ++n) {
      const std::uint8_t other = element(around_[atom][n].atom);
      if (other != kHydrogen) shortening += std::max(-0.03, usual_length(kCarbon, other, 1) - length(arm(atom, n)));
    }
    double evidence = capped(28 * (shortening - 0.13), 4) + (rings.is_flat ? 1.5 : 0);
    if (neighbours == 3) {
      const double sum = degrees_between(arm(atom, 0), arm(atom, 1)) + degrees_between(arm(atom, 1), arm(atom, 2)) +
                         degrees_between(arm(atom, 0), arm(atom, 2));
      evidence += capped((sum - 351) / 1.3, 8);
    } else if (rings.smallest > 5) {
      evidence += capped((degrees_between(arm(atom, 0), arm(atom, 1)) - 116) / 3, 2);
    }
    return evidence;
  }

  const Compound& compound_;
  std::vector<std::vector<Compound::Neighbour>> around_;
  bool adds_hydrogens_;
  std::vector<Rings> rings_;
};

}  // namespace

// Pyykkö's covalent radii for each order (J. Phys. Chem. A 119:2326, 2015), with carbon's, nitrogen's and oxygen's
// moved by up to 0.04 Å to suit organic molecules.
double usual_length(std::uint8_t first, std::uint8_t second, int order) {
  const auto radius = [order](std::uint8_t element) -> double {
    const auto of = [order](double single, double twice, double triple) {
      return order == 1 ? single : order == 2 ? twice : triple;
    };
    switch (element) {
      case kCarbon: return of(0.76, 0.665, 0.595);
      case kNitrogen: return of(0.70, 0.62, 0.55);
      case kOxygen: return of(0.665, 0.55, 0.53);
      case kPhosphorus: return of(1.05, 0.95, 0.92);
      case kSulfur: return of(1.04, 0.96, 0.93);
      default: return covalent_radius(element) - of(0, 0.1, 0.15);
    }
  };
  return radius(first) + radius(second);
}

bool perceive_bond_orders(Compound& compound, bool adds_hydrogens, int first_foreign) {
  const Perception perception(compound, adds_hydrogens);
  std::vector<PiCosts> of_atoms, of_bonds;
  of_atoms.reserve(compound.atoms.size());
  of_bonds.reserve(compound.bonds.size());
  for (int atom = 0; atom < compound.size(); ++atom)
    of_atoms.push_back(atom < first_foreign ? perception.of_atom(atom)
                                            : PiCosts{0, kImpossible, kImpossible, kImpossible});
  for (const Compound::Bond& bond : compound.bonds) of_bonds.push_back(perception.of_bond(bond));
  if (!choose_bond_orders(compound, of_atoms, of_bonds)) return false;

  const auto around = compound.neighbours();
  for (int n = 0; n < first_foreign; ++n) {
    Compound::Atom& atom = compound.atoms[n];
    if (is_metal(atom.element) || atom.element == kHydrogen) continue;
    const int valence = compound.valence(n);
    atom.charge = charge_at_valence(atom.element, valence);
    if (!adds_hydrogens) continue;
    // The end of an azide or an isonitrile balances the charge beside it, and a phosphite has its hydrogen on P.
    const bool balances =
        around[n].size() == 1 && valence > 1 && atom.charge == -1 &&
        compound.valence(around[n][0].atom) - (compound.atoms[around[n][0].atom].element == kOxygen ? 2 : 3) == 1 &&
        compound.atoms[around[n][0].atom].element != kCarbon && compound.atoms[around[n][0].atom].element < 10;
    const bool is_phosphite = lighter_analogue(atom.element) == kPhosphorus && valence == 4 && around[n].size() == 3;
    if (is_phosphite ||
        (atom.charge < 0 && atom.element != kBoron && !balances && !perception.is_oxide(n) && valence < 6)) {
      atom.hydrogens += std::abs(atom.charge);
      atom.charge = 0;
    } else if (atom.element == kBoron && atom.charge > 0) {
      atom.hydrogens += std::exchange(atom.charge, 0);
    }
  }
  return true;
}

}  // namespace molvolt
