#include "compute/prepare/covalent_links.hpp"

#include <algorithm>

#include "compute/core/elements.hpp"
#include "compute/topology/cell_list.hpp"

namespace molvolt {
namespace {

// Å over the sum of the covalent radii. Atoms that only clash come nearly as close as a stretched bond's.
constexpr double kSlackOfLink = 0.25, kSlackOfKnownLink = 0.65, kShortestLink = 1.05;

bool are_backbone_partners(const std::string& a, const std::string& b) {
  const auto leads = [](const std::string& tail, const std::string& head) {
    return (tail == "C" && head == "N") || (tail.starts_with("O3") && head == "P");
  };
  return leads(a, b) || leads(b, a);
}

bool can_be_linked(const Group& group, const Group::Member& atom) {
  if (group.dropped || atom.source < 0 || is_metal(atom.element) || is_halogen(atom.element)) return false;
  if (!group.is_polymer()) return group.kind == Kind::other;
  return group.find_template()->find(atom.name) >= 0 && !(group.disulfide >= 0 && atom.name == "SG");
}

// A standard residue reacts at a side chain's N, O or S, or at an acyl or aromatic carbon; anything else is a clash.
bool is_reactive(const Group& group, const Group::Member& atom) {
  if (!group.is_polymer() || is_free_backbone_end(group, atom.name)) return true;
  const bool is_carboxyl = (group.state == "ASP" && atom.name == "CG") || (group.state == "GLU" && atom.name == "CD");
  return is_carboxyl || (atom.element != kCarbon && atom.name.size() > 1);
}

}  // namespace

bool is_free_backbone_end(const Group& group, const std::string& atom_name) {
  if (!group.is_polymer()) return false;
  const bool is_protein = group.kind == Kind::protein;
  if (atom_name == (is_protein ? "N" : "P")) return group.previous < 0 && group.state != "ACE";
  return atom_name == (is_protein ? "C" : "O3'") && group.next < 0 && group.state != "NME" &&
         group.find("OXT") == nullptr;
}

std::vector<CovalentLink> find_covalent_links(const std::vector<Group>& groups, const std::vector<bool>& is_chosen) {
  struct Candidate {
    int group;
    const Group::Member* atom;
  };
  std::vector<Candidate> candidates;
  CellList cells(5);
  for (int n = 0; n < std::ssize(groups); ++n) {
    for (const Group::Member& atom : groups[n].heavy) {
      if (!(is_chosen[n] || (groups[n].is_polymer() && !atom.partners.empty())) || !can_be_linked(groups[n], atom))
        continue;
      cells.insert(static_cast<int>(candidates.size()), atom.position);
      candidates.push_back({n, &atom});
    }
  }
  std::vector<CovalentLink> links;
  for (int n = 0; n < std::ssize(groups) && !candidates.empty(); ++n) {
    if (!is_chosen[n] && !groups[n].is_polymer()) continue;
    for (const Group::Member& atom : groups[n].heavy) {
      cells.around(atom.position, 2.8, [&](int found) {
        const auto [m, other] = candidates[found];
        const double distance = length(atom.position - other->position);
        const bool is_counted_there = is_chosen[n] == is_chosen[m] ? m <= n : is_chosen[n];
        if (is_counted_there || distance > 2.8 || distance < kShortestLink) return;
        const bool is_declared = std::ranges::count(atom.partners, other->source, &Group::Partner::source) > 0;
        const bool is_backbone = are_backbone_partners(atom.name, other->name);
        const double excess = distance - covalent_radius(atom.element) - covalent_radius(other->element);
        if (excess > (is_declared || is_backbone ? kSlackOfKnownLink : kSlackOfLink)) return;
        // A strand's first template lacks P, but a modified nucleotide may be bonded there.
        if (!can_be_linked(groups[n], atom) && !(is_backbone && is_free_backbone_end(groups[n], atom.name))) return;
        if (!is_chosen[m] && (!is_declared || is_backbone || (atom.name == "SG" && other->name == "SG"))) return;
        if (!is_declared && (!is_reactive(groups[n], atom) || (atom.element == kOxygen && other->element == kOxygen)))
          return;
        links.push_back({{{{m, *other}, {n, atom}}}});
      });
    }
  }
  // Of an atom's bonds to one other group only the shortest is real.
  std::ranges::stable_sort(links, {}, [](const CovalentLink& link) {
    return length(link.ends[0].atom.position - link.ends[1].atom.position);
  });
  std::set<std::pair<int, int>> taken;
  std::erase_if(links, [&](const CovalentLink& link) {
    const std::pair first(link.ends[0].atom.source, link.ends[1].group),
        second(link.ends[1].atom.source, link.ends[0].group);
    if (taken.contains(first) || taken.contains(second)) return true;
    taken.insert({first, second});
    return false;
  });
  return links;
}

LinksByGroup by_group(std::vector<CovalentLink>& links) {
  LinksByGroup ends;
  for (CovalentLink& link : links)
    for (const int end : {0, 1}) ends[link.ends[end].group].push_back({&link, &link.ends[end], &link.ends[1 - end]});
  return ends;
}

}  // namespace molvolt
