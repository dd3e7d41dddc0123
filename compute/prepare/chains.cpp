#include "compute/prepare/chains.hpp"

#include <algorithm>
#include <charconv>
#include <cstdlib>
#include <functional>
#include <map>
#include <utility>

namespace molvolt {
namespace {

constexpr double kLongestLink = 2.0;  // Å

const char* head_name(const Group& group) { return group.kind == Kind::protein ? "N" : "P"; }
const char* tail_name(const Group& group) { return group.kind == Kind::protein ? "C" : "O3'"; }

double distance(const Group::Member* a, const Group::Member* b) {
  return a == nullptr || b == nullptr ? INFINITY : length(a->position - b->position);
}

Index numbers_apart(const Group& a, const Group& b) {
  const auto number = [](const std::string& text) {
    int value = 0;
    std::from_chars(text.data(), text.data() + text.size(), value);
    return Index{value};
  };
  return number(b.residue.number) - number(a.residue.number);
}

bool looks_first(const Group& group) {
  if (group.kind == Kind::nucleic) return group.named_first || group.find("HO5'") != nullptr;
  if (group.is_cap()) return group.state == "ACE";
  return group.named_first || group.find("H2") != nullptr || group.find("H3") != nullptr;
}

bool looks_last(const Group& group) {
  if (group.is_cap()) return group.state != "ACE";
  return group.named_last || group.find(group.kind == Kind::nucleic ? "HO3'" : "OXT") != nullptr;
}

using BackboneNames = std::array<const char*, 3>;  // in order, starting with the atom that makes the link

// The first of these atoms that is there, and how many bonds it lies from the link.
std::pair<const Group::Member*, int> nearest_to_link(const Group& group, const BackboneNames& names) {
  for (int bonds = 0; bonds < std::ssize(names); ++bonds)
    if (const Group::Member* atom = group.find(names[bonds])) return {atom, bonds};
  return {nullptr, 0};
}

bool are_linked(const Group& a, const Group& b) {
  if (a.kind != b.kind || a.find_template()->tail < 0 || b.find_template()->head < 0) return false;
  if (a.is_bonded_on && &a + 1 == &b) return true;
  if (a.residue.chain != b.residue.chain) return false;
  if (distance(a.find(tail_name(a)), b.find(head_name(b))) < kLongestLink) return true;
  if (looks_last(a) || looks_first(b) || b.residue.starts_chain || std::abs(numbers_apart(a, b)) > 1) return false;
  // Between neighbours by number, a strained link is still one; and where its atoms are missing, the next ones tell.
  const bool is_protein = a.kind == Kind::protein;
  const auto [from, bonds_before] =
      nearest_to_link(a, is_protein ? BackboneNames{"C", "CA", "N"} : BackboneNames{"O3'", "C3'", "C4'"});
  const auto [to, bonds_after] =
      nearest_to_link(b, is_protein ? BackboneNames{"N", "CA", "C"} : BackboneNames{"P", "O5'", "C5'"});
  return distance(from, to) < std::max(3.0, 2.0 + 1.3 * (bonds_before + bonds_after));
}

// For two residues that follow each other but are not bonded: is it one chain with a gap, or two chains?
bool is_gap(const Group& a, const Group& b, bool ter_between) {
  if (a.kind != b.kind || a.residue.chain != b.residue.chain || a.residue.segment != b.residue.segment) return false;
  if ((a.is_cap() && looks_last(a)) || (b.is_cap() && looks_first(b)) || (looks_last(a) && looks_first(b)))
    return false;
  const bool unnamed = a.residue.chain.empty();
  const bool lacks_phosphate = b.kind == Kind::nucleic && b.find("P") == nullptr;
  if (ter_between && (looks_last(a) || lacks_phosphate)) return false;
  if (!unnamed && numbers_apart(a, b) > 1) return true;  // some programs put a TER or an OXT at a gap
  if (ter_between || looks_last(a) || looks_first(b)) return false;
  return !unnamed || (numbers_apart(a, b) >= 0 && !lacks_phosphate);
}

// Whether the residues that the numbers leave room for could not reach from one to the other.
bool is_too_wide(const Group& a, const Group& b) {
  const bool is_protein = a.kind == Kind::protein;
  const char* guide = is_protein ? "CA" : "C4'";
  const double apart = distance(a.find(guide), b.find(guide));
  return std::isfinite(apart) &&
         apart > (is_protein ? 3.9 : 7.5) * static_cast<double>(std::max<Index>(numbers_apart(a, b), 1)) + 4;
}

constexpr std::string_view kAlone = "no charges are known for it outside a chain";

void leave_without_template(Group& group, std::string_view why) {
  group.kind = Kind::other;
  group.why_no_charges = why;
  group.in_chain = why != kAlone;
  group.is_fragment = group.in_chain && !group.residue.hetero;
}

bool is_trace(const Group& group) {
  return group.is_polymer() && group.heavy.size() == 1 && (group.heavy[0].name == "CA" || group.heavy[0].name == "P");
}

Index known_atoms(const Group& group) {
  const Template* residue_template = group.find_template();
  return residue_template == nullptr ? 0 : std::ranges::count_if(group.heavy, [&](const Group::Member& atom) {
    return residue_template->find(atom.name) >= 0;
  });
}

bool is_in_chain_of(const std::vector<Group>& groups, Index n, const Group& group) {
  return n >= 0 && n < std::ssize(groups) && groups[n].kind == group.kind &&
         groups[n].residue.chain == group.residue.chain;
}

void remove_unbuildable(std::vector<Group>& groups) {
  std::map<std::string, Index> excess_of_traces;  // for each chain, its one-atom traces less its other residues
  for (const Group& group : groups)
    if (group.is_polymer()) excess_of_traces[group.residue.chain] += is_trace(group) ? 1 : -1;
  for (Index n = 0; n < std::ssize(groups); ++n) {
    Group& group = groups[n];
    if (group.kind == Kind::other) continue;
    const auto in_phosphate = [](const Group::Member& atom) { return atom.name == "P" || atom.name.starts_with("OP"); };
    const bool needs_majority = group.is_polymer() || group.kind == Kind::ligand;
    if (known_atoms(group) == 0 || (needs_majority && 2 * known_atoms(group) <= std::ssize(group.heavy))) {
      leave_without_template(group, "its atoms are not those of the residue of this name");
    } else if (is_trace(group) && excess_of_traces[group.residue.chain] > 0) {
      leave_without_template(group, "only a trace of the backbone is given");
    } else if (group.kind == Kind::nucleic && !is_in_chain_of(groups, n - 1, group) &&
               std::ranges::all_of(group.heavy, in_phosphate)) {
      leave_without_template(group, "only a 5' phosphate is given, which Amber's strands lack");
    }
  }
}

// The groups that belong to chains. Free amino acids and nucleotides are ligands, and lose their templates here.
std::vector<int> polymer_of(std::vector<Group>& groups, Findings& findings) {
  std::vector<int> polymer;
  for (int n = 0; n < std::ssize(groups); ++n) {
    Group& group = groups[n];
    if (!group.is_polymer()) continue;
    const bool held = (n > 0 && groups[n - 1].is_polymer() && are_linked(groups[n - 1], group)) ||
                      (n + 1 < std::ssize(groups) && groups[n + 1].is_polymer() && are_linked(group, groups[n + 1]));
    const bool after_end =
        group.residue.starts_chain || !is_in_chain_of(groups, n - 1, group) || looks_last(groups[n - 1]);
    const bool seems_alone = !held && (group.is_cap() || (group.residue.hetero && group.residue.name != "MSE") ||
                                       (after_end && !is_in_chain_of(groups, n + 1, group)));
    const bool is_bonded = group.is_bonded_on || (n > 0 && groups[n - 1].is_bonded_on);
    // With its own OXT it starts no chain, whatever follows it under the same letter.
    const bool is_whole = !findings.keeps_first_rules && !held && after_end && group.find("OXT") != nullptr;
    if ((seems_alone || is_whole) && !is_bonded) {
      findings.needs_later_rules = findings.needs_later_rules || !seems_alone;
      group.residue.hetero = group.residue.hetero || is_whole;
      leave_without_template(group, kAlone);
      continue;
    }
    if (seems_alone) findings.changed_by_later_rule(group.residue, "bonded only to residues that are not standard");
    polymer.push_back(n);
  }
  return polymer;
}

// Whether this atom of group n is bonded to the other group, and that has no template. If so, the other is marked as a
// part of the chain.
bool is_bonded_to_unknown(std::vector<Group>& groups, int n, int other, const char* atom) {
  if (other < 0 || other >= std::ssize(groups) || groups[other].kind != Kind::other) return false;
  const bool bonded = std::ranges::any_of(
      groups[other].heavy, [&](const Group::Member& near) { return distance(groups[n].find(atom), &near) < 1.7; });
  if (bonded && !std::exchange(groups[other].in_chain, true))
    groups[other].why_no_charges = "it is a part of a chain, but has no template";
  return bonded;
}

void link(std::vector<Group>& groups, int a, int b) {
  groups[a].next = b;
  groups[b].previous = a;
}

void close_chain(std::vector<Group>& groups, int first, int last, Findings& findings) {
  if (first != last && !looks_last(groups[last]) && groups[last].find_template()->tail >= 0 &&
      groups[first].find_template()->head >= 0 &&
      distance(groups[last].find(tail_name(groups[last])), groups[first].find(head_name(groups[first]))) <
          kLongestLink) {
    link(groups, last, first);
    findings.changed(groups[first].residue, "bonded to the last residue, which closes a ring");
    return;
  }
  // An amino acid that is bonded to a residue we do not know is no charged end. A strand's ends must come in pairs.
  Group& head = groups[first];
  Group& tail = groups[last];
  head.first = !is_bonded_to_unknown(groups, first, first - 1, head_name(head)) || head.kind == Kind::nucleic;
  tail.last = !is_bonded_to_unknown(groups, last, last + 1, tail_name(tail)) || tail.kind == Kind::nucleic;
  if (head.first && head.last) {
    leave_without_template(head, kAlone);
    return;
  }
  head.first = head.first && known_atoms(head) > 0;          // Amber has no N-terminal hydroxyproline
  tail.last = tail.last && tail.find_template() != nullptr;  // a template that was added may have no terminal variant
  if (!head.first) findings.warn(head.residue, "starts its chain, but is not made a charged end");
  if (!tail.last) findings.warn(tail.residue, "ends its chain, but is not made a charged end");
}

}  // namespace

void find_chains(std::vector<Group>& groups, Findings& findings) {
  for (std::size_t n = 1; n < groups.size() && !findings.keeps_first_rules; ++n) {
    Group& group = groups[n];
    if (group.kind != Kind::protein || group.hydrogens_on("N") < 3 || looks_first(group)) continue;
    group.named_first = true;  // its hydrogens say so, though their names do not
    findings.needs_later_rules = findings.needs_later_rules || is_in_chain_of(groups, static_cast<Index>(n) - 1, group);
  }
  remove_unbuildable(groups);
  const std::vector<int> polymer = polymer_of(groups, findings);
  for (std::size_t n = 0, start = 0; n < polymer.size(); ++n) {
    if (n + 1 < polymer.size()) {
      const int a = polymer[n];
      const int b = polymer[n + 1];
      if (are_linked(groups[a], groups[b])) {
        link(groups, a, b);
        continue;
      }
      const bool ter =
          std::any_of(&groups[a] + 1, &groups[b] + 1, [](const Group& group) { return group.residue.starts_chain; });
      bool seems_gap = is_gap(groups[a], groups[b], ter);
      if (seems_gap && !findings.keeps_first_rules && groups[b].kind == Kind::nucleic &&
          groups[b].find("P") == nullptr && is_too_wide(groups[a], groups[b])) {
        seems_gap = false;
        findings.needs_later_rules = true;
      }
      const bool is_bridged =
          groups[a].kind == groups[b].kind && std::all_of(&groups[a], &groups[b], std::mem_fn(&Group::is_bonded_on));
      findings.needs_later_rules = findings.needs_later_rules || (is_bridged && !seems_gap);
      if (seems_gap || is_bridged) {
        is_bonded_to_unknown(groups, a, a + 1, tail_name(groups[a]));
        is_bonded_to_unknown(groups, b, b - 1, head_name(groups[b]));
        findings.changed(groups[a].residue,
                         "a gap follows, up to " + describe(groups[b].residue) + "; its ends are neutral");
        if (!is_bridged && (ter || is_too_wide(groups[a], groups[b])))
          findings.warn(groups[a].residue,
                        "is taken for the start of a gap, with neutral ends; if its chain ends here, give the next one "
                        "another name");
        continue;
      }
      if (is_in_chain_of(groups, b, groups[a]) && groups[a].residue.segment == groups[b].residue.segment &&
          (!looks_last(groups[a]) || (!ter && !groups[a].residue.chain.empty() && !looks_first(groups[b]))))
        findings.warn(groups[a].residue,
                      "is taken for the end of a chain, not for a gap, though no new chain is named after it");
    }
    close_chain(groups, polymer[std::exchange(start, n + 1)], polymer[n], findings);
  }
}

}  // namespace molvolt
