#include "compute/prepare/residue_filter.hpp"

#include <algorithm>
#include <set>

#include "compute/topology/cell_list.hpp"
#include "compute/topology/solvent.hpp"

namespace molvolt {
namespace {

// HeavyAtoms index the heavy atoms of some groups by position, to find the groups that are near an atom.
class HeavyAtoms {
 public:
  void add(const Group& group) {
    for (const Group::Member& atom : group.heavy) {
      cells_.insert(static_cast<int>(atoms_.size()), atom.position);
      atoms_.emplace_back(atom.position, &group);
    }
  }

  template <class Test>
  bool any_near(const Group::Member& atom, double reach, Test test) const {
    bool found = false;
    cells_.around(atom.position, reach,
                  [&](int n) { found |= length(atoms_[n].first - atom.position) < reach && test(*atoms_[n].second); });
    return found;
  }

 private:
  CellList cells_{4};
  std::vector<std::pair<Vec3d, const Group*>> atoms_;
};

const char* why_unwanted(const Group& group, Keep keep, const HeavyAtoms& kept) {
  constexpr double kSamePlace = 0.7;  // Å
  if (group.kind == Kind::water && keep != Keep::all) return "water";
  if (keep == Keep::polymer) return group.in_chain ? group.why_no_charges.c_str() : "only the polymer is kept";
  const auto is_taken = [&](const Group::Member& atom) {
    return kept.any_near(atom, kSamePlace, [](const Group&) { return true; });
  };
  return 2 * std::ranges::count_if(group.heavy, is_taken) > std::ssize(group.heavy) ? "it lies on top of another"
                                                                                    : nullptr;
}

}  // namespace

void drop_minor_locations(std::vector<Group>& groups, Findings& findings) {
  constexpr double kTooClose = 1.8;  // Å
  HeavyAtoms alternates;
  for (const Group& group : groups)
    if (group.residue.location.letter != 0 && group.kind != Kind::water) alternates.add(group);
  std::set<std::pair<std::string, char>> lost_chains;
  for (Group& group : groups) {
    const Location& ours = group.residue.location;
    const auto is_better = [&](const Group& other) {
      const Location& theirs = other.residue.location;
      return theirs.letter != ours.letter &&
             std::pair(-theirs.occupancy, theirs.letter) < std::pair(-ours.occupancy, ours.letter);
    };
    group.dropped = ours.letter != 0 && std::ranges::any_of(group.heavy, [&](const Group::Member& atom) {
                      return alternates.any_near(atom, kTooClose, is_better);
                    });
    if (group.dropped && group.is_polymer()) lost_chains.emplace(group.residue.chain, ours.letter);
  }
  std::erase_if(groups, [&](const Group& group) {
    const bool lost = group.dropped || (group.is_polymer() &&
                                        lost_chains.contains({group.residue.chain, group.residue.location.letter}));
    if (lost) findings.left_out(group.residue, "another location has its place", group.size(), Fate::removed);
    return lost;
  });
}

void drop_salt_of_box(const Structure& input, std::vector<Group>& groups, Findings& findings) {
  if (!input.wrapping_cell || !is_full_of_water(input, *input.wrapping_cell)) return;
  const std::vector<bool> is_solvent = water_and_salt(input);
  for (Group& group : groups) {
    if (group.kind != Kind::ion || group.dropped || !is_solvent.at(group.heavy.front().source)) continue;
    group.dropped = findings.needs_later_rules = true;
    findings.left_out(group.residue, "the salt of a box of water", group.size(), Fate::removed);
  }
}

void drop_unwanted(std::vector<Group>& groups, Keep keep, Findings& findings) {
  HeavyAtoms kept;
  for (Group& group : groups) {
    if (group.is_polymer()) continue;
    if (const char* why = why_unwanted(group, keep, kept)) {
      group.dropped = true;
      findings.left_out(group.residue, why, group.size(), Fate::removed);
    } else {
      kept.add(group);
    }
  }
}

void remove_extra_points(std::vector<Group>& groups, Findings& findings) {
  for (Group& group : groups) {
    if (group.kind != Kind::water || group.dropped ||
        std::erase_if(group.heavy, [](const Group::Member& atom) { return atom.element == 0; }) == 0)
      continue;
    findings.warn(group.residue,
                  "its extra point is removed, and it is taken for TIP3P; for its own charges and forces, give its "
                  "topology");
    findings.needs_later_rules = true;
  }
}

}  // namespace molvolt
