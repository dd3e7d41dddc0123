#include "compute/prepare/states.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <ranges>
#include <tuple>

#include "compute/core/axes.hpp"
#include "compute/core/elements.hpp"
#include "compute/core/errors.hpp"
#include "compute/core/text.hpp"
#include "compute/prepare/hydrogen_bond_network.hpp"
#include "compute/prepare/ionisable_groups.hpp"
#include "compute/prepare/surroundings.hpp"
#include "compute/topology/cell_list.hpp"

namespace molvolt {
namespace {

constexpr double kLongestDisulfide = 2.5;  // Å
constexpr double kLongestDeclaredDisulfide = 3.6, kLongestDeclaredToMetal = 3.2;

auto names_of_states(std::string_view state) {
  return std::views::transform(states_like(state), [](const auto& row) { return std::string_view(row.name); });
}

bool is_addressed(const Group& group, const std::string& residues) {
  if (residues.find(':') == std::string::npos && identify(residues, *group.parameters).kind == Kind::protein)
    return group.kind == Kind::protein && group.state != "CYX" &&
           states_like(identify(residues, *group.parameters).state).data() == states_like(group.state).data();
  return is_at_place(group.residue, residues);
}

void apply_request(const Protonation& request, std::vector<Group>& groups, std::vector<bool>& requested,
                   const std::string& source) {
  const Group* other = nullptr;
  bool applied = false;
  for (std::size_t n = 0; n < groups.size(); ++n) {
    if (!is_addressed(groups[n], request.residues)) continue;
    if (groups[n].kind != Kind::protein || std::ranges::count(names_of_states(groups[n].state), request.state) == 0) {
      other = other == nullptr ? &groups[n] : other;
      continue;
    }
    groups[n].state = request.state;
    requested[n] = applied = true;
  }
  if (applied) return;
  if (other == nullptr)
    throw InputError(source,
                     fmt::format("there is no residue {} to make {}", excerpt(request.residues), request.state));
  const auto states = names_of_states(other->state);
  throw InputError(source, fmt::format("{} cannot be {}; {}", describe(other->residue), request.state,
                                       states.empty() ? "it has only one state"
                                                      : fmt::format("it can be {}", fmt::join(states, " or "))));
}

bool is_for_end(const Protonation& request) { return std::ranges::count(kEndStates, request.state) > 0; }

// A chain of one residue has no template with both ends.
void apply_end_request(const Protonation& request, std::vector<Group>& groups, const std::string& source,
                       Findings& findings) {
  const bool is_first = request.state.starts_with('N'), is_neutral = request.state == "NH2" || request.state == "COOH";
  bool applied = false;
  for (Group& group : groups) {
    if (group.kind != Kind::protein || group.is_cap() || !(is_first ? group.first : group.last && !group.first) ||
        !is_at_place(group.residue, request.residues))
      continue;
    (is_first ? group.is_first_neutral : group.is_last_neutral) = is_neutral;
    (is_first ? group.first_held : group.last_held) = Held::by_user;
    findings.changed_by_later_rule(group.residue, request.state + ", as asked");
    applied = true;
  }
  if (!applied)
    throw InputError(source, fmt::format("no chain {} at {}, so that cannot be {}", is_first ? "starts" : "ends",
                                         excerpt(request.residues), request.state));
}

// Says which side chains do not follow the pH.
void hold_states(std::vector<Group>& groups, const std::vector<bool>& requested) {
  const Surroundings surroundings(groups);
  for (std::size_t n = 0; n < groups.size(); ++n) {
    Group& group = groups[n];
    const auto states = states_like(group.state);
    if (group.kind != Kind::protein || states.empty()) continue;
    const bool is_on_metal = std::ranges::any_of(group.heavy, [&](const Group::Member& atom) {
      const bool is_donor = states[0].value == "HIS" ? atom.name.size() == 3 : atom.name == "SG";
      return is_donor && surroundings.has_metal_at(atom.position, binds_strongly);
    });
    group.held = requested[n]                     ? Held::by_user
                 : is_on_metal                    ? Held::by_metal
                 : group.state != states[0].value ? Held::by_file
                                                  : Held::no;
  }
}

void find_disulfides(std::vector<Group>& groups, Findings& findings) {
  std::vector<std::tuple<double, int, int>> pairs;
  CellList cells(kLongestDisulfide);
  for (int n = 0; n < std::ssize(groups); ++n) {
    const Group& group = groups[n];
    const Group::Member* sulfur =
        group.kind == Kind::protein && (group.state == "CYS" || group.state == "CYX") ? group.find("SG") : nullptr;
    if (sulfur == nullptr) continue;
    cells.around(sulfur->position, kLongestDeclaredDisulfide, [&](int other) {
      const Group::Member& partner = *groups[other].find("SG");
      const double distance = length(sulfur->position - partner.position);
      const bool is_declared = std::ranges::count(sulfur->partners, partner.source, &Group::Partner::source) > 0;
      if (distance < (is_declared ? kLongestDeclaredDisulfide : kLongestDisulfide))
        pairs.emplace_back(distance, other, n);
    });
    cells.insert(n, sulfur->position);
  }
  std::ranges::sort(pairs);
  for (const auto& [distance, a, b] : pairs) {
    if (groups[a].disulfide >= 0 || groups[b].disulfide >= 0) continue;
    groups[a].disulfide = b;
    groups[b].disulfide = a;
    if (distance < kLongestDisulfide) continue;
    findings.needs_later_rules = true;
    findings.warn(groups[a].residue,
                  fmt::format("its disulfide is {:.1f} Å long, but is made, since the file declares it", distance));
  }
  for (Group& group : groups) {
    const Group::Member* sulfur = group.kind == Kind::protein && group.disulfide < 0 ? group.find("SG") : nullptr;
    for (const Group::Partner& partner : sulfur == nullptr ? std::vector<Group::Partner>{} : sulfur->partners)
      if (partner.element == sulfur->element && partner.distance >= kLongestDeclaredDisulfide)
        findings.warn(group.residue,
                      fmt::format("the file declares a disulfide, but the sulfurs are {:.1f} Å apart, so none is made",
                                  partner.distance));
    if (group.state == "CYX" && group.disulfide < 0) {
      group.state = "CYS";
      findings.warn(group.residue, "no other sulfur is within 2.5 Å, so it is taken for CYS");
    }
    if (group.disulfide >= 0) group.state = "CYX";
  }
}

void choose_tautomer(Group& group, const Surroundings& surroundings, Findings& findings) {
  const auto gain = [&](const char* name, const char* left, const char* right) {
    const std::array atoms{group.find(name), group.find(left), group.find(right)};
    if (std::ranges::count(atoms, nullptr) > 0) return 0.0;
    const Vec3d& at = atoms[0]->position;
    return surroundings.gain(group, at, unit(unit(at - atoms[1]->position) + unit(at - atoms[2]->position)));
  };
  constexpr double kPreferenceForHie = 0.1;  // the commoner in water
  const std::pair by_name(group.find("HD1") != nullptr, group.find("HE2") != nullptr);
  const std::pair by_place(group.hydrogens_on("ND1") > 0, group.hydrogens_on("NE2") > 0);
  const auto [on_delta, on_epsilon] = findings.keeps_first_rules ? by_name : by_place;
  findings.needs_later_rules = findings.needs_later_rules || std::pair(on_delta, on_epsilon) != by_name;
  const bool delta =
      on_delta != on_epsilon ? on_delta : gain("ND1", "CG", "CE1") > gain("NE2", "CD2", "CE1") + kPreferenceForHie;
  group.state = delta ? "HID" : "HIE";
  findings.changed(group.residue, describe_tautomer(group.state));
}

// The standard states hold unless a residue's name or the user says otherwise. This warns where the file's hydrogens
// suggest another.
void warn_of_doubtful_state(const Group& group, Findings& findings) {
  const auto on = [&](const char* name) { return group.hydrogens_on(name); };
  const char* as_given = group.state == "HIS" && on("ND1") > 0 && on("NE2") > 0 ? "HIP"
                         : group.state == "ASP" && on("OD1") + on("OD2") > 0    ? "ASH"
                         : group.state == "GLU" && on("OE1") + on("OE2") > 0    ? "GLH"
                         : group.state == "LYS" && on("NZ") == 2                ? "LYN"
                                                                                : nullptr;
  if (as_given == nullptr) return;
  findings.warn(
      group.residue,
      fmt::format(
          "the file's hydrogens are those of {}, but the standard state is used; set the protonation to keep them",
          as_given),
      as_given);
}

void warn_of_neutral_end(const Group& group, Findings& findings) {
  if (group.is_cap()) return;
  const bool is_acid = group.last && group.hydrogens_on("O") + group.hydrogens_on("OXT") > 0;
  const bool is_amine = group.first && group.hydrogens_on("N") == (group.state == "PRO" ? 1 : 2);
  if ((is_acid && group.last_held == Held::no) || (is_amine && group.first_held == Held::no))
    findings.warn(group.residue,
                  fmt::format("the file's hydrogens make this end of its chain neutral, but it is charged unless its "
                              "protonation is set to {}",
                              is_amine ? "NH2" : "COOH"),
                  is_amine ? "NH2" : "COOH");
}

void make_thiolate_on_metal(Group& group, const Surroundings& surroundings, Findings& findings) {
  const Group::Member* sulfur = group.find("SG");
  const auto is_bound = [](const Group::Partner& partner) {
    return binds_strongly(partner.element) && partner.distance < kLongestDeclaredToMetal;
  };
  if (sulfur == nullptr ||
      !(surroundings.has_metal_at(sulfur->position, binds_strongly) || std::ranges::any_of(sulfur->partners, is_bound)))
    return;
  if (findings.keeps_first_rules)
    return findings.warn(group.residue, "binds a metal, but is left neutral; set its protonation to CYM for a thiolate",
                         "CYM");
  if (group.hydrogens_on("SG") > 0)
    findings.warn(group.residue, "binds a metal, so it is made a thiolate, though the file gives its sulfur a hydrogen",
                  "CYS");
  group.state = "CYM";
  group.held = Held::by_metal;
  ++findings.report.thiolates;
  findings.changed_by_later_rule(group.residue, "CYM, since it binds a metal");
}

}  // namespace

bool is_at_place(const Residue& residue, const std::string& place) {
  const std::size_t colon = place.rfind(':');
  if (in_capitals(residue.number) != in_capitals(place.substr(colon + 1))) return false;
  return colon == std::string::npos || residue.chain == place.substr(0, colon) ||
         residue.chain.starts_with(place.substr(0, colon) + '-');
}

const char* describe_tautomer(const std::string& histidine) {
  return histidine == "HID" ? "HID, with its hydrogen on ND1" : "HIE, with its hydrogen on NE2";
}

void choose_states(std::vector<Group>& groups, const PreparationSettings& settings, const std::string& source,
                   Findings& findings) {
  find_disulfides(groups, findings);
  std::vector<bool> requested(groups.size());
  for (const Protonation& request : settings.protonations) {
    if (is_for_compound(request)) continue;
    is_for_end(request) ? apply_end_request(request, groups, source, findings)
                        : apply_request(request, groups, requested, source);
  }
  if (settings.ph) {
    hold_states(groups, requested);
    take_states_at_ph(groups, settings, findings);
    findings.flipped = optimise_hydrogen_bonds(groups, findings);
    findings.needs_later_rules = true;
  }

  const Surroundings surroundings(groups);
  for (int n = 0; n < std::ssize(groups); ++n) {
    Group& group = groups[n];
    if (group.kind != Kind::protein) continue;
    // A request for either half breaks a disulfide.
    if (group.disulfide >= 0 && (requested[n] || requested[group.disulfide])) {
      group.disulfide = -1;
      if (!requested[n]) group.state = "CYS";
    }
    if (requested[n]) findings.changed(group.residue, group.state + ", as asked");
    if (!requested[n] && !settings.ph) warn_of_doubtful_state(group, findings);
    if (!requested[n] && group.state == "CYS") make_thiolate_on_metal(group, surroundings, findings);
    if (!settings.ph) warn_of_neutral_end(group, findings);
    findings.needs_later_rules = findings.needs_later_rules || group.state == "TYM" || group.state == "ARN";
    if (group.state == "HIS") choose_tautomer(group, surroundings, findings);
    if (group.disulfide > n) {
      ++findings.report.disulfides;
      findings.changed(group.residue, "in a disulfide with " + place_of(groups[group.disulfide].residue));
    }
    if (!states_like(group.state).empty()) findings.report.sites.push_back({place_of(group.residue), group.state});
  }
}

Protonation parse_protonation(std::string_view text, const ParameterSet& parameters) {
  const std::size_t equals = text.rfind('=');
  if (equals > 0 && equals != std::string_view::npos)
    if (Protonation request{std::string(text.substr(0, equals)), in_capitals(text.substr(equals + 1))};
        is_for_compound(request) || is_for_end(request))
      return request;
  const std::string state = equals == std::string_view::npos ? "" : identify(text.substr(equals + 1), parameters).state;
  if (equals > 0 && std::ranges::count(names_of_states(state), state) > 0)
    return {std::string(text.substr(0, equals)), state};
  throw UsageError(
      fmt::format("--protonation {}: write RESIDUE=STATE, as in A:57=HIP, 35=GLH or HIS=HID. The states "
                  "are ASP, ASH, GLU, GLH, HID, HIE, HIP, LYS, LYN, CYS, CYM, TYR, TYM, ARG and ARN, and for a chain's "
                  "ends NH3, NH2, COO and COOH. For a ligand write A:301/N4=+1 to give an atom a "
                  "formal charge, or LIG=FILE or LIG=PH7",
                  excerpt(text)));
}

}  // namespace molvolt
