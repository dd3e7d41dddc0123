#include "compute/topology/interactions.hpp"

#include <algorithm>
#include <set>
#include <tuple>

#include "compute/core/axes.hpp"
#include "compute/core/elements.hpp"
#include "compute/topology/bonds.hpp"
#include "compute/topology/cell_list.hpp"

namespace molvolt {
namespace {

constexpr double kLongestContact = 4, kLongestMetalContact = 2.8;  // Å

// AtomRoles tell what an atom can do, from its bonds and not its name.
class AtomRoles {
 public:
  AtomRoles(const Structure& structure, std::span<const PointCharge> atoms)
      : structure_(structure), atoms_(atoms), graph_(graph_of(structure.bonds, atoms.size())) {}

  Vec3d position(int atom) const { return atoms_[atom].position().as<double>(); }
  bool are_bonded(int a, int b) const { return std::ranges::count(graph_[a], b) > 0; }

  bool binds_metal(int metal, int donor) const {
    return is_metal(element(metal)) && (accepts(donor) || is_anion(donor));
  }

  // McDonald and Thornton's criteria (J. Mol. Biol. 238:777, 1994), with a straighter angle.
  bool donates(int donor, int acceptor) const {
    constexpr double kLongest = 2.5, kLeastAngle = 120;
    if (!accepts(acceptor) || (element(donor) != kNitrogen && element(donor) != kOxygen && element(donor) != kSulfur))
      return false;
    return std::ranges::any_of(graph_[donor], [&](int hydrogen) {
      const Vec3d onwards = position(acceptor) - position(hydrogen);
      return element(hydrogen) == kHydrogen && length(onwards) <= kLongest &&
             degrees_between(position(donor) - position(hydrogen), onwards) >= kLeastAngle;
    });
  }

  // The nitrogens of an ammonium, amidinium, guanidinium or imidazolium.
  bool is_cation(int atom) const {
    if (element(atom) != kNitrogen || graph_[atom].size() < 3) return false;
    const auto is_amino = [&](int other) { return element(other) == kNitrogen && graph_[other].size() == 3; };
    const auto would_be_neutral = [&](int other) { return element(other) > kCarbon && !is_amino(other); };
    return graph_[atom].size() == 4 || std::ranges::any_of(graph_[atom], [&](int centre) {
             return element(centre) == kCarbon && graph_[centre].size() == 3 &&
                    std::ranges::count_if(graph_[centre], is_amino) >= 2 &&
                    std::ranges::none_of(graph_[centre], would_be_neutral);
           });
  }

  // The oxygens of a carboxylate, phosphate or sulfonate; or any lone atom or end that has most of a charge.
  bool is_anion(int atom) const {
    constexpr double kMostNegativeOfNeutral = -0.72;
    if (graph_[atom].size() > 1) return false;
    if (structure_.atoms[atom].charge < kMostNegativeOfNeutral && element(atom) != kNitrogen) return true;
    if (element(atom) != kOxygen || graph_[atom].empty() || element(graph_[atom][0]) == kNitrogen) return false;
    const int centre = graph_[atom][0];
    const auto is_end = [&](int other) { return element(other) == kOxygen && graph_[other].size() == 1; };
    return std::ranges::count_if(graph_[centre], is_end) >= (element(centre) == kSulfur ? 3 : 2);
  }

 private:
  std::uint8_t element(int atom) const { return structure_.atoms[atom].element; }
  bool accepts(int atom) const {
    return element(atom) == kOxygen || (element(atom) == kNitrogen && graph_[atom].size() < 3) || is_anion(atom);
  }

  const Structure& structure_;
  std::span<const PointCharge> atoms_;
  BondGraph graph_;
};

}  // namespace

std::vector<Interaction> find_interactions(const Structure& structure, std::span<const PointCharge> atoms,
                                           const Mask& first, const Mask& second) {
  using enum Interaction::Kind;
  const AtomRoles roles(structure, atoms);
  const auto is_of = [&](const Mask& side, int atom) {
    return holds(side, atom) && structure.atoms[atom].element != kHydrogen;
  };
  CellList cells(2 * kLongestContact);
  for (int a = 0; a < std::ssize(atoms); ++a)
    if (is_of(first, a)) cells.insert(a, roles.position(a));

  std::vector<Interaction> found;
  for (int b = 0; b < std::ssize(atoms); ++b) {
    if (!is_of(second, b)) continue;
    cells.around(roles.position(b), kLongestContact, [&](int a) {
      const double distance = length(roles.position(a) - roles.position(b));
      if (distance > kLongestContact || a == b || roles.are_bonded(a, b)) return;
      const auto add_if = [&](bool is_one, Interaction::Kind kind) {
        if (is_one) found.push_back({kind, a, b, distance});
      };
      add_if(distance < kLongestMetalContact && (roles.binds_metal(a, b) || roles.binds_metal(b, a)), metal);
      add_if((roles.is_cation(a) && roles.is_anion(b)) || (roles.is_cation(b) && roles.is_anion(a)), salt_bridge);
      add_if(roles.donates(a, b) || roles.donates(b, a), hydrogen_bond);
      add_if(true, contact);
    });
  }
  std::ranges::sort(found, {}, [](const Interaction& one) { return std::tie(one.kind, one.distance, one.first); });
  std::set<std::pair<int, int>> listed, bridged;
  std::erase_if(found, [&](const Interaction& one) {
    const std::pair residues(structure.atoms[one.first].residue, structure.atoms[one.second].residue);
    const bool is_new = listed.insert(residues).second;
    return one.kind == contact ? !is_new : one.kind == salt_bridge && !bridged.insert(residues).second;
  });
  return found;
}

}  // namespace molvolt
