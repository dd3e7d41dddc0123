#include "compute/prepare/ionisable_groups.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>

namespace molvolt {
namespace {

struct IonisableKind {
  std::string_view name;
  bool is_acid;
  double model_pka;
  const char *with_proton, *without;  // its states
  std::array<const char*, 3> atoms;
};

// The pKa values are those of pentapeptides (Thurlkill et al., Protein Sci. 15:1214, 2006), and arginine's is from
// Fitch et al., Protein Sci. 24:752 (2015).
constexpr std::array<IonisableKind, 9> kIonisableKinds{{
    {"ASP", true, 3.67, "ASH", "ASP", {"OD1", "OD2"}},
    {"GLU", true, 4.25, "GLH", "GLU", {"OE1", "OE2"}},
    {"HIS", false, 6.54, "HIP", "HIS", {"ND1", "NE2"}},
    {"CYS", true, 8.55, "CYS", "CYM", {"SG"}},
    {"TYR", true, 9.84, "TYR", "TYM", {"OH"}},
    {"LYS", false, 10.40, "LYS", "LYN", {"NZ"}},
    {"ARG", false, 13.8, "ARG", "ARN", {"NH1", "NH2", "NE"}},
    {kAminoEnd, false, 8.0, "", "", {"N"}},
    {kCarboxylEnd, true, 3.67, "", "", {"O", "OXT"}},
}};

const IonisableKind& kind_named(std::string_view name) {
  return *std::ranges::find(kIonisableKinds, name, &IonisableKind::name);
}

// Null unless it has an ionisable side chain.
const IonisableKind* side_chain_of(const Group& group) {
  const auto states = states_like(group.state);
  return states.empty() || group.state == "CYX" ? nullptr : &kind_named(states[0].value);
}

bool is_amino_acid(const Group& group) {
  return group.kind == Kind::protein && !group.dropped && !group.own && !group.is_cap();
}

std::map<std::string, const GroupAtPh*> by_key(std::span<const GroupAtPh> groups) {
  std::map<std::string, const GroupAtPh*> found;
  for (const GroupAtPh& group : groups) found.emplace(group.key, &group);
  return found;
}

}  // namespace

void take_states_at_ph(std::vector<Group>& groups, const PreparationSettings& settings, Findings& findings) {
  const auto wanted = by_key(settings.at_ph ? *settings.at_ph : std::span<const GroupAtPh>());
  const std::string reason = fmt::format(" at pH {:g}", settings.ph.value());
  std::map<std::string, int> seen;
  for (Group& group : groups) {
    if (group.dropped || group.kind == Kind::water) continue;
    group.key = place_of(group.residue);
    if (const int count = ++seen[group.key]; count > 1) group.key += fmt::format("#{}", count);
    if (!is_amino_acid(group)) continue;

    const auto charge_of = [&](const std::string& key, Held held) {
      const auto found = wanted.find(key);
      return found == wanted.end() || held != Held::no ? std::nullopt : std::optional(found->second->charge);
    };
    const IonisableKind* kind = side_chain_of(group);
    if (const auto charge = kind == nullptr ? std::nullopt : charge_of(group.key, group.held)) {
      const char* state = *charge == (kind->is_acid ? 0 : 1) ? kind->with_proton : kind->without;
      if (std::exchange(group.state, state) != state) findings.changed(group.residue, state + reason);
    }
    if (group.first && charge_of(group.key + '/' + kAminoEnd, group.first_held) == 0) {
      group.is_first_neutral = true;
      findings.changed(group.residue, "its amino end is neutral" + reason);
    }
    if (group.last && charge_of(group.key + '/' + kCarboxylEnd, group.last_held) == 0) {
      group.is_last_neutral = true;
      findings.changed(group.residue, "its carboxyl end is neutral" + reason);
    }
  }
}

std::string model_state(const std::string& amino_acid, double ph) {
  const auto* kind = std::ranges::find(kIonisableKinds, amino_acid, &IonisableKind::name);
  return kind == kIonisableKinds.end() ? amino_acid : ph < kind->model_pka ? kind->with_proton : kind->without;
}

double model_charge(std::string_view group, double ph) {
  const auto* kind = std::ranges::find(kIonisableKinds, group, &IonisableKind::name);
  return kind == kIonisableKinds.end() ? 0 : 1 / (1 + std::pow(10, ph - kind->model_pka)) - (kind->is_acid ? 1 : 0);
}

std::vector<IonisableGroup> list_ionisable_groups(const std::vector<Group>& groups, const Draft& draft) {
  std::vector<IonisableGroup> found;
  int residue = -1;
  for (const Group& group : groups) {
    if (group.dropped || group.kind == Kind::other) continue;
    const Draft::TemplatedResidue& templated = draft.templated[++residue];
    const auto add = [&](IonisableGroup added, std::span<const std::string> names) {
      for (const std::string& name : names)
        if (const int slot = templated.residue_template->find(name); slot >= 0)
          added.atoms.push_back(templated.first_atom + slot);
      if (!added.atoms.empty()) found.push_back(std::move(added));
    };
    const auto add_kind = [&](const IonisableKind& kind, const std::string& key, bool has_proton, Held held) {
      IonisableGroup added{key, std::string(kind.name), residue, {}, kind.is_acid, 0, kind.model_pka, held};
      added.charge = added.charge_with(has_proton);
      add(added, std::vector<std::string>(kind.atoms.begin(), std::ranges::find(kind.atoms, nullptr)));
    };
    for (const auto& [atoms, is_acid, charge, model_pka, held] : group.ligand_sites)
      add({group.key + '/' + atoms[0], "", residue, {}, is_acid, charge, model_pka, held}, atoms);
    if (!is_amino_acid(group)) continue;
    if (group.first)
      add_kind(kind_named(kAminoEnd), group.key + '/' + kAminoEnd, !group.is_first_neutral, group.first_held);
    if (const IonisableKind* kind = side_chain_of(group))
      add_kind(*kind, group.key, group.state == kind->with_proton, group.held);
    if (group.last && !group.first)
      add_kind(kind_named(kCarboxylEnd), group.key + '/' + kCarboxylEnd, group.is_last_neutral, group.last_held);
  }
  return found;
}

void take_mean_charges(Structure& prepared, std::span<const GroupAtPh> groups) {
  const std::vector<double> charges = charges_at_ph(prepared, groups, true);
  for (std::size_t i = 0; i < charges.size(); ++i) prepared.atoms[i].charge = charges[i];
  const auto wanted = by_key(groups);
  for (IonisableGroup& group : prepared.report.value().ionisable)
    if (const auto found = wanted.find(group.key); found != wanted.end() && group.held == Held::no)
      group.added_charge = found->second->mean_charge - group.charge;
}

std::vector<double> charges_at_ph(const Structure& structure, std::span<const GroupAtPh> groups, bool are_means) {
  std::vector<double> charges(structure.atoms.size());
  std::ranges::transform(structure.atoms, charges.begin(), &Atom::charge);
  const auto wanted = by_key(groups);
  for (const IonisableGroup& group : structure.report.value().ionisable) {
    const auto found = wanted.find(group.key);
    if (found == wanted.end() || group.held != Held::no) continue;
    const double change =
        (are_means ? found->second->mean_charge : found->second->charge) - group.charge - group.added_charge;
    for (const int atom : group.atoms) charges[atom] += change / static_cast<double>(group.atoms.size());
  }
  return charges;
}

}  // namespace molvolt
