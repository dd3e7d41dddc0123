#include "compute/prepare/hydrogen_bond_network.hpp"

#include <algorithm>
#include <utility>

#include "compute/core/axes.hpp"
#include "compute/core/elements.hpp"
#include "compute/prepare/states.hpp"
#include "compute/topology/cell_list.hpp"

namespace molvolt {
namespace {

// Energies here are in units of one good hydrogen bond.
constexpr double kLongestBond = 3.6;  // Å, between heavy atoms
constexpr double kCostOfFlip = 0.45, kCostOfHid = 0.1;

struct PolarAtom {
  Vec3d position;
  int group;
  double accepts = 0;
  double donates_anywhere = 0;   // by a hydrogen that can turn
  std::vector<Vec3d> hydrogens;  // the directions of those that cannot
  bool is_metal = false;

  double donates_to(const Vec3d& direction) const {
    double best = donates_anywhere;
    for (const Vec3d& hydrogen : hydrogens) best = std::max(best, std::min(1.0, 2.5 * dot(hydrogen, direction) - 1.25));
    return best;
  }
};

double pair_energy(const PolarAtom& a, const PolarAtom& b) {
  constexpr double kFullyBonded = 3.05, kLongestToMetal = 2.8, kOnMetal = 4;
  const double distance = length(b.position - a.position);
  if (a.is_metal || b.is_metal)
    return distance > kLongestToMetal ? 0 : (a.is_metal ? b : a).accepts > 0 ? -kOnMetal : kOnMetal;
  const double nearness = std::clamp((kLongestBond - distance) / (kLongestBond - kFullyBonded), 0.0, 1.0);
  const Vec3d direction = unit(b.position - a.position);
  const double from_a = a.donates_to(direction), from_b = b.donates_to(-direction);
  const double bond = std::max(from_a * b.accepts, from_b * a.accepts);
  if (bond > 0) return -nearness * bond;
  const double clash = a.accepts > 0 && b.accepts > 0 ? 0.6 : a.accepts + b.accepts == 0 ? std::max(from_a, from_b) : 0;
  return nearness * nearness * clash;
}

// The directions of the hydrogens on a planar nitrogen. None if its neighbours are missing.
std::vector<Vec3d> planar_hydrogens(const Group& group, const Template& pattern, int slot,
                                    const Group::Member* before) {
  const auto heavy_around = [&](int centre, int except) {
    std::vector<std::pair<int, Vec3d>> found;
    for (const int other : pattern.atoms[centre].bonded)
      if (const Group::Member* atom = group.find(pattern.atoms[other].name);
          atom != nullptr && other != except && pattern.atoms[other].element != kHydrogen)
        found.emplace_back(other, atom->position);
    return found;
  };
  const Vec3d at = group.find(pattern.atoms[slot].name)->position;
  auto around = heavy_around(slot, -1);
  if (slot == pattern.head && before != nullptr) around.emplace_back(-1, before->position);
  if (around.size() == 2) return {unit(unit(at - around[0].second) + unit(at - around[1].second))};
  if (around.size() != 1 || around[0].first < 0 || slot == pattern.head) return {};
  const auto beyond = heavy_around(around[0].first, slot);
  if (beyond.empty()) return {};
  const Axes axes(at - around[0].second, beyond[0].second - at);
  return {axes.to_world({0.5, std::sqrt(0.75), 0}), axes.to_world({0.5, -std::sqrt(0.75), 0})};
}

// Water, and a ligand's atoms, may donate or accept, so they count for little.
std::vector<PolarAtom> polar_atoms(const Group& group, int number, const std::vector<Group>& groups) {
  constexpr double kEither = 0.55, kTurning = 0.7;
  const Template* pattern = group.is_polymer() ? group.find_template() : nullptr;
  std::vector<PolarAtom> atoms;
  for (const Group::Member& member : group.heavy) {
    const int slot = pattern == nullptr ? -1 : pattern->find(member.name);
    const std::uint8_t element = slot < 0 ? member.element : pattern->atoms[slot].element;
    if (element != kNitrogen && element != kOxygen && !is_metal(element)) continue;
    PolarAtom& atom =
        atoms.emplace_back(PolarAtom{.position = member.position, .group = number, .is_metal = is_metal(element)});
    if (slot < 0) {
      atom.accepts = element == kOxygen && group.kind != Kind::water ? 1 : kEither;
      atom.donates_anywhere = kEither;
    } else if (pattern->hydrogens_on(slot) == 0) {
      atom.accepts = element == kOxygen || (pattern->atoms[slot].bonded.size() == 2 && slot != pattern->head) ? 1 : 0;
    } else if (element == kOxygen || !group.parameters->type(pattern->atoms[slot].type).planar) {
      atom.accepts = element == kOxygen ? kTurning : 0;
      atom.donates_anywhere = element == kOxygen ? kTurning : 1;
    } else {
      atom.hydrogens =
          planar_hydrogens(group, *pattern, slot, group.previous < 0 ? nullptr : groups[group.previous].find("C"));
    }
  }
  return atoms;
}

using NamePairs = std::vector<std::pair<const char*, const char*>>;

bool is_histidine(const Group& group) { return states_like(group.state).data() == states_like("HIS").data(); }

// The atoms that change places when the group is turned over. None if it cannot be.
NamePairs flipped_pairs(const Group& group) {
  NamePairs pairs;
  if (group.kind != Kind::protein || group.dropped) return pairs;
  if (group.state == "ASN") pairs = {{"OD1", "ND2"}};
  if (group.state == "GLN") pairs = {{"OE1", "NE2"}};
  if (group.state == "ASH") pairs = {{"OD1", "OD2"}};
  if (group.state == "GLH") pairs = {{"OE1", "OE2"}};
  if (is_histidine(group)) pairs = {{"ND1", "CD2"}, {"CE1", "NE2"}};
  for (const auto& [a, b] : pairs)
    for (const char* name : {a, b})
      if (group.find(name) == nullptr || group.hydrogens_on(name) > 0) return {};
  return pairs;
}

void flip(Group& group, const NamePairs& pairs) {
  for (const auto& [a, b] : pairs) {
    Group::Member &first = *std::ranges::find(group.heavy, a, &Group::Member::name),
                  &second = *std::ranges::find(group.heavy, b, &Group::Member::name);
    std::swap(first.position, second.position);
    std::swap(first.source, second.source);
    std::swap(first.partners, second.partners);
  }
}

// A FlippableGroup has each way in which one group can lie, and the one that is chosen.
struct FlippableGroup {
  struct Option {
    bool is_flipped;
    std::string state;
    std::vector<PolarAtom> atoms;
    double energy;  // of itself, and with the groups that have no choice
  };

  int group;
  Vec3d centre;
  std::vector<Option> options;
  std::vector<int> neighbours;
  std::size_t chosen = 0;
};

bool is_acid(const Group& group) { return group.state == "ASH" || group.state == "GLH"; }

// An atom that the file bonds to another residue, as a glycan's asparagine, is surely the right one.
FlippableGroup options_of(const std::vector<Group>& groups, int number, const NamePairs& pairs) {
  const Group& group = groups[number];
  FlippableGroup found{number, group.find(pairs[0].first)->position};
  const bool is_linked = std::ranges::any_of(group.heavy, [](const Group::Member& atom) {
    return atom.name.size() > 2 && !atom.partners.empty() && !is_metal(atom.partners[0].element);
  });
  for (const bool is_flipped : {false, true}) {
    for (const std::string& state :
         group.state == "HIS" ? std::vector<std::string>{"HIE", "HID"} : std::vector{group.state}) {
      if (is_flipped && is_linked) continue;
      Group tried = group;
      tried.state = state;
      if (is_flipped) flip(tried, pairs);
      const double cost = (is_flipped && !is_acid(group) ? kCostOfFlip : 0) + (state == "HID" ? kCostOfHid : 0);
      found.options.push_back({is_flipped, state, polar_atoms(tried, number, groups), cost});
    }
  }
  return found;
}

double energy_between(const FlippableGroup::Option& a, const FlippableGroup::Option& b) {
  double sum = 0;
  for (const PolarAtom& first : a.atoms)
    for (const PolarAtom& second : b.atoms) sum += pair_energy(first, second);
  return sum;
}

// Tries every choice for each group and for each pair of neighbours, until none lowers the energy.
void choose_options(std::vector<FlippableGroup>& all) {
  constexpr int kMostRounds = 20;
  const auto energy_of = [&](int n, std::size_t option, int except) {
    double sum = all[n].options[option].energy;
    for (const int other : all[n].neighbours)
      if (other != except) sum += energy_between(all[n].options[option], all[other].options[all[other].chosen]);
    return sum;
  };
  const auto improve = [&](int a, int b) {
    const auto energy = [&](std::size_t i, std::size_t j) {
      return energy_of(a, i, b) +
             (a == b ? 0 : energy_of(b, j, a) + energy_between(all[a].options[i], all[b].options[j]));
    };
    const double before = energy(all[a].chosen, all[b].chosen);
    double least = before;
    for (std::size_t i = 0; i < all[a].options.size(); ++i) {
      for (std::size_t j = 0; j < all[b].options.size(); ++j) {
        if ((a == b && i != j) || energy(i, j) > least - 1e-6) continue;
        least = energy(i, j);
        all[a].chosen = i;
        all[b].chosen = j;
      }
    }
    return least < before;
  };
  bool has_changed = true;
  for (int round = 0; round < kMostRounds && std::exchange(has_changed, false); ++round) {
    for (int a = 0; a < std::ssize(all); ++a) {
      has_changed = improve(a, a) || has_changed;
      for (const int b : all[a].neighbours) has_changed = (b > a && improve(a, b)) || has_changed;
    }
  }
}

}  // namespace

std::vector<std::string> optimise_hydrogen_bonds(std::vector<Group>& groups, Findings& findings) {
  constexpr double kNeighbourReach = 12;  // Å; two groups' backbones count too
  std::vector<FlippableGroup> flippable;
  std::vector<PolarAtom> fixed;
  CellList fixed_cells(2 * kLongestBond), flippable_cells(kNeighbourReach);
  for (int n = 0; n < std::ssize(groups); ++n) {
    if (groups[n].dropped) continue;
    if (const NamePairs pairs = flipped_pairs(groups[n]); !pairs.empty()) {
      const int added = static_cast<int>(flippable.size());
      const Vec3d centre = flippable.emplace_back(options_of(groups, n, pairs)).centre;
      flippable_cells.around(centre, kNeighbourReach, [&](int other) {
        if (length(flippable[other].centre - centre) > kNeighbourReach) return;
        flippable[other].neighbours.push_back(added);
        flippable[added].neighbours.push_back(other);
      });
      flippable_cells.insert(added, centre);
      continue;
    }
    for (PolarAtom& atom : polar_atoms(groups[n], n, groups)) {
      fixed_cells.insert(static_cast<int>(fixed.size()), atom.position);
      fixed.push_back(std::move(atom));
    }
  }
  for (FlippableGroup& group : flippable)
    for (FlippableGroup::Option& option : group.options)
      for (const PolarAtom& atom : option.atoms)
        fixed_cells.around(atom.position, kLongestBond,
                           [&](int other) { option.energy += pair_energy(atom, fixed[other]); });
  choose_options(flippable);

  std::vector<std::string> flipped;
  for (const FlippableGroup& choice : flippable) {
    Group& group = groups[choice.group];
    const FlippableGroup::Option& option = choice.options[choice.chosen];
    if (option.is_flipped) {
      flip(group, flipped_pairs(group));
      findings.changed(group.residue, is_acid(group) ? "its oxygens swap names, so that the hydrogen is on the other"
                                                     : "flipped, for better hydrogen bonds");
      if (!is_acid(group)) flipped.push_back(describe(group.residue));
    }
    if (std::exchange(group.state, option.state) != option.state)
      findings.changed(group.residue, describe_tautomer(group.state));
  }
  return flipped;
}

}  // namespace molvolt
