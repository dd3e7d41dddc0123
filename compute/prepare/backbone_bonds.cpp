#include "compute/prepare/backbone_bonds.hpp"

#include <algorithm>
#include <set>

#include "compute/core/elements.hpp"
#include "compute/topology/cell_list.hpp"

namespace molvolt {
namespace {

constexpr double kLongestBackboneBond = 2.0, kShortestBackboneBond = 1.1, kLongestDeclaredBond = 3.2;  // Å

// A BackboneEnd is an atom by which a group may be bonded to the next one or to the one before.
struct BackboneEnd {
  int group;
  const Group::Member* atom;
  Kind kind;
  bool is_tail;
};

// A polymer's ends are known by name. A group with no template may be bonded by any atom of the right element.
template <class Visit>
void for_backbone_ends(const std::vector<Group>& groups, int n, Visit visit) {
  const Group& group = groups[n];
  if (group.is_polymer()) {
    const bool is_protein = group.kind == Kind::protein;
    const Group::Member *head = group.find(is_protein ? "N" : "P"), *tail = group.find(is_protein ? "C" : "O3'");
    if (head != nullptr) visit(BackboneEnd{n, head, group.kind, false});
    if (tail != nullptr && group.state != "NME" && group.find("OXT") == nullptr)
      visit(BackboneEnd{n, tail, group.kind, true});
  } else if (group.kind == Kind::other) {
    for (const Group::Member& atom : group.heavy) {
      if (atom.element == kCarbon || atom.element == kNitrogen)
        visit(BackboneEnd{n, &atom, Kind::protein, atom.element == kCarbon});
      if (atom.element == kOxygen || atom.element == kPhosphorus)
        visit(BackboneEnd{n, &atom, Kind::nucleic, atom.element == kOxygen});
    }
  }
}

// BackboneLinks find each group's neighbours along its chain. Neighbours in the file come first, so that copies which
// overlap do not take each other's.
class BackboneLinks {
 public:
  explicit BackboneLinks(const std::vector<Group>& groups) : next(groups.size(), -1), previous(next), groups_(groups) {
    const int count = static_cast<int>(groups.size());
    for (int n = 0; n + 1 < count; ++n) {
      if (groups[n].heavy.size() * groups[n + 1].heavy.size() > kMostPairs) continue;
      for_backbone_ends(groups, n, [&](const BackboneEnd& tail) {
        if (tail.is_tail) for_backbone_ends(groups, n + 1, [&](const BackboneEnd& head) { try_link(tail, head); });
      });
    }
    std::vector<BackboneEnd> heads;
    CellList cells(2 * kLongestDeclaredBond);
    for (int n = 0; n < count; ++n) {
      if (previous[n] >= 0) continue;
      for_backbone_ends(groups, n, [&](const BackboneEnd& end) {
        if (end.is_tail) return;
        cells.insert(static_cast<int>(heads.size()), end.atom->position);
        heads.push_back(end);
      });
    }
    for (int n = 0; n < count; ++n) {
      if (next[n] >= 0) continue;
      for_backbone_ends(groups, n, [&](const BackboneEnd& tail) {
        if (tail.is_tail)
          cells.around(tail.atom->position, kLongestDeclaredBond, [&](int head) { try_link(tail, heads[head]); });
      });
    }
  }

  std::vector<int> next, previous;

 private:
  static constexpr std::size_t kMostPairs = 10'000;

  void try_link(const BackboneEnd& tail, const BackboneEnd& head) {
    if (head.is_tail || head.kind != tail.kind || head.group == tail.group || next[tail.group] >= 0 ||
        previous[head.group] >= 0)
      return;
    const Group &from = groups_[tail.group], &to = groups_[head.group];
    const bool have_backbone_names = tail.kind == Kind::protein
                                         ? tail.atom->name == "C" && head.atom->name == "N"
                                         : tail.atom->name.starts_with("O3") && head.atom->name == "P";
    if (!from.is_polymer() && !to.is_polymer() && !have_backbone_names) return;
    const double distance = length(tail.atom->position - head.atom->position);
    const bool is_declared = std::ranges::count(tail.atom->partners, head.atom->source, &Group::Partner::source) > 0;
    const double longest = is_declared ? kLongestDeclaredBond : have_backbone_names ? kLongestBackboneBond : 1.7;
    if (distance < kShortestBackboneBond || distance >= longest) return;
    next[tail.group] = head.group;
    previous[head.group] = tail.group;
  }

  const std::vector<Group>& groups_;
};

// Each run of bonded groups stands where its earliest did. A ring starts at its earliest.
std::vector<int> bonded_order(const BackboneLinks& links) {
  std::vector<int> order;
  std::vector<bool> is_placed(links.next.size());
  for (int earliest = 0; earliest < std::ssize(is_placed); ++earliest) {
    if (is_placed[earliest]) continue;
    int first = earliest;
    while (links.previous[first] >= 0 && links.previous[first] != earliest) first = links.previous[first];
    for (int n = links.previous[first] == earliest ? earliest : first; n >= 0 && !is_placed[n]; n = links.next[n]) {
      order.push_back(n);
      is_placed[n] = true;
    }
  }
  return order;
}

void put_in_bonded_order(std::vector<Group>& groups, Findings& findings) {
  const BackboneLinks links(groups);
  const std::vector<int> order = bonded_order(links);
  for (std::size_t n = 0; n + 1 < order.size(); ++n) {
    Group &from = groups[order[n]], &to = groups[order[n + 1]];
    from.is_bonded_on = links.next[order[n]] == order[n + 1];
    if (!from.is_bonded_on) continue;
    if (order[n + 1] != order[n] + 1) {
      findings.changed_by_later_rule(to.residue, "the file lists it apart from the residue that it is bonded to");
      from.residue.starts_chain = std::exchange(to.residue.starts_chain, false);
    }
    if (!from.is_polymer() || !to.is_polymer()) continue;
    if (length(from.find(from.kind == Kind::protein ? "C" : "O3'")->position -
               to.find(to.kind == Kind::protein ? "N" : "P")->position) >= kLongestBackboneBond)
      findings.changed_by_later_rule(to.residue, "bonded to the residue before it, as the file declares");
    if (from.residue.chain == to.residue.chain) continue;
    findings.changed_by_later_rule(to.residue, "bonded to a residue that has another chain's name");
    Group& stray = to.is_cap() || to.residue.chain.empty() ? to : from;
    if (stray.is_cap() || stray.residue.chain.empty()) stray.residue.chain = (&stray == &to ? from : to).residue.chain;
  }
  if (std::ranges::is_sorted(order)) return;
  std::vector<Group> ordered;
  ordered.reserve(groups.size());
  for (const int n : order) ordered.push_back(std::move(groups[n]));
  groups = std::move(ordered);
}

// One chain cannot have the same numbers on both sides of a gap.
void part_repeated_numbers(std::span<Group> strand, const Group* before, std::set<std::string>& numbers,
                           Findings& findings) {
  Residue& first = strand.front().residue;
  const auto is_repeated = [&](const Group& group) { return numbers.contains(group.residue.number); };
  const bool goes_on = before != nullptr && before->residue.chain == first.chain &&
                       before->residue.segment == first.segment && !first.starts_chain;
  const bool is_second = goes_on && !first.chain.empty() && first.number != before->residue.number &&
                         std::ranges::any_of(strand, is_repeated);
  if (is_second) {
    first.starts_chain = true;
    findings.changed_by_later_rule(first, "starts a second molecule, since its chain has had these numbers already");
  }
  if (!goes_on || is_second) numbers.clear();
  for (const Group& group : strand) numbers.insert(group.residue.number);
}

// A strand of whole sugars of which none has O2' is DNA, even beside RNA under the same chain's name.
void recognise_dna(std::span<Group> strand, Findings& findings) {
  const auto having = [&](const char* name) {
    return std::ranges::count_if(strand, [&](const Group& group) { return group.find(name) != nullptr; });
  };
  if (having("C2'") < 2 || having("O2'") > 0) return;
  for (Group& group : strand) {
    if (!group.may_be_dna || group.state.starts_with('D')) continue;
    group.state = "D" + group.state;
    findings.changed_by_later_rule(group.residue, "taken for DNA, since its strand has no O2'");
  }
}

}  // namespace

void remove_parked_atoms(std::vector<Group>& groups, Findings& findings) {
  constexpr double kSamePoint = 0.05, kFarthest = 20;  // Å
  constexpr std::size_t kLargestResidue = 60;
  for (Group& group : groups) {
    const Group::Member* guide = group.find(group.kind == Kind::protein ? "CA" : "C4'");
    if (!group.is_polymer() || guide == nullptr || group.heavy.size() > kLargestResidue) continue;
    const std::vector<Group::Member> given = group.heavy;
    const Vec3d centre = guide->position;
    const auto is_parked = [&](const Group::Member& atom) {
      const auto shares_point = [&](const Group::Member& other) {
        return other.name != atom.name && length(other.position - atom.position) < kSamePoint;
      };
      if (length(atom.position - centre) > kFarthest) return true;
      const auto sharer = std::ranges::find_if(given, shares_point);
      if (sharer == given.end()) return false;
      // Those that are parked on an atom that is in its place come after it.
      const auto is_bonded = [&](const Group::Member& other) {
        return !shares_point(other) && other.name != atom.name &&
               length(other.position - atom.position) < kLongestBackboneBond;
      };
      return sharer->source < atom.source || std::ranges::none_of(given, is_bonded);
    };
    const Index parked = std::ranges::count_if(given, is_parked);
    const Index far = std::ranges::count_if(
        given, [&](const Group::Member& atom) { return length(atom.position - centre) > kFarthest; });
    const bool is_torn =
        far > 1 && std::ranges::none_of(given, [&](const Group::Member& atom) {
          return is_parked(atom) && std::ranges::count(given, atom.position, &Group::Member::position) > 1;
        });
    if (parked == 0 || is_torn || parked + 1 >= std::ssize(given)) continue;
    std::erase_if(group.heavy, is_parked);
    findings.needs_later_rules = true;
    findings.warn(group.residue,
                  "some of its atoms lie on one point or far away, so they are taken for missing and rebuilt");
  }
}

void follow_backbone_bonds(std::vector<Group>& groups, Findings& findings) {
  put_in_bonded_order(groups, findings);
  std::set<std::string> numbers;  // of the chain so far
  const Group* before = nullptr;
  for (auto first = groups.begin(), end = first; first != groups.end(); first = end) {
    end = std::find_if_not(first, groups.end(), std::mem_fn(&Group::is_bonded_on)) + 1;
    const std::span strand(first, end);
    if (std::ranges::none_of(strand, &Group::is_polymer) || (strand.size() == 1 && first->residue.hetero)) continue;
    part_repeated_numbers(strand, before, numbers, findings);
    recognise_dna(strand, findings);
    before = &strand.back();
  }
}

}  // namespace molvolt
