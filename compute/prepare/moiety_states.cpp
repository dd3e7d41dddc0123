#include "compute/prepare/moiety_states.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "compute/chemistry/hydrogen_atoms.hpp"
#include "compute/chemistry/protonation_rules.hpp"
#include "compute/core/axes.hpp"
#include "compute/core/elements.hpp"
#include "compute/core/errors.hpp"
#include "compute/core/text.hpp"

namespace molvolt {
namespace {

std::vector<AtomSetting> settings_of(const Moiety& moiety, const Group& group, const Compound& capped,
                                     const Surroundings& surroundings) {
  const auto around = capped.neighbours();
  std::vector<AtomSetting> settings(capped.atoms.size(), {.is_fixed = true});
  for (int n = 0; n < moiety.compound.size(); ++n) {
    const Compound::Atom& atom = capped.atoms[n];
    settings[n].is_fixed = moiety.fixed.contains(atom.name);
    if (is_metal(atom.element) || (atom.element == kCarbon && capped.size() > 2)) continue;
    settings[n].is_on_metal = surroundings.has_metal_at(atom.position, binds_strongly);
    if (atom.element != kNitrogen || around[n].size() != 2) continue;
    const auto away = [&](int which) { return unit(atom.position - capped.atoms[around[n][which].atom].position); };
    settings[n].gain = surroundings.gain(group, atom.position, unit(away(0) + away(1)));
  }
  return settings;
}

// The oxygens of a carboxylate or a phosphate are alike, so the one that is drawn with the double bond can take the
// place of one that has the charge. It takes a hydroxyl's place only to become charged.
void move_double_bond_from(Compound& compound, int atom, int charge) {
  const auto around = compound.neighbours();
  const auto is_end = [&](int n) { return compound.atoms[n].element == kOxygen && around[n].size() == 1; };
  if (!is_end(atom) || compound.bonds[around[atom][0].bond].order != 2) return;
  for (const int wanted : {-1, charge == -1 ? 0 : -1}) {
    for (const auto& [other, bond] : around[around[atom][0].atom]) {
      if (!is_end(other) || compound.bonds[bond].order != 1 || compound.atoms[other].charge != wanted) continue;
      std::swap(compound.bonds[bond].order, compound.bonds[around[atom][0].bond].order);
      std::swap(compound.atoms[other].charge, compound.atoms[atom].charge);
      std::swap(compound.atoms[other].hydrogens, compound.atoms[atom].hydrogens);
      return;
    }
  }
}

void set_charge(Compound& compound, const Protonation& request, const Residue& residue) {
  const auto refuse = [&](const std::string& why) {
    return UsageError(
        fmt::format("--protonation {}={}: {} {}", request.residues, request.state, describe(residue), why));
  };
  const auto is_a_metal = [](const Compound::Atom& atom) { return is_metal(atom.element); };
  const std::size_t slash = request.residues.find('/');
  const std::string name = slash == std::string::npos ? "" : in_capitals(request.residues.substr(slash + 1));
  if (name.empty() && std::ranges::count_if(compound.atoms, is_a_metal) != 1)
    throw refuse(fmt::format("has no single metal, so name the atom, as in {}/N1", request.residues));
  const auto atom = std::ranges::find_if(compound.atoms, [&](const Compound::Atom& candidate) {
    return name.empty() ? is_a_metal(candidate) : in_capitals(candidate.name) == name;
  });
  if (atom == compound.atoms.end()) throw refuse("has no heavy atom of that name");
  const int charge = std::stoi(request.state);
  move_double_bond_from(compound, static_cast<int>(atom - compound.atoms.begin()), charge);
  if (is_a_metal(*atom) && charge >= 0) {
    atom->charge = charge;
  } else if (is_a_metal(*atom) ||
             !set_charge_by_protons(compound, static_cast<int>(atom - compound.atoms.begin()), charge)) {
    throw refuse(fmt::format("cannot have that charge on {} by gaining or losing protons", atom->name));
  }
}

bool has_other_hydrogens_in_file(const Moiety& moiety) {
  int given = 0, wanted = 0, on_carbon = 0;
  for (const Compound::Atom& atom : moiety.compound.atoms) {
    const auto found = moiety.given_hydrogens.find(atom.name);
    const int count = found == moiety.given_hydrogens.end() ? 0 : static_cast<int>(found->second.size());
    given += count;
    wanted += atom.hydrogens;
    on_carbon += atom.element == kCarbon ? count : 0;
  }
  return on_carbon > 0 && given != wanted;
}

std::vector<int> first_atoms(int count) {
  std::vector<int> atoms(count);
  std::iota(atoms.begin(), atoms.end(), 0);
  return atoms;
}

}  // namespace

void choose_moiety_state(Moiety& moiety, const Group& group, Compound capped, std::span<const Protonation> requests,
                         const Surroundings& surroundings, bool is_crystal, Findings& findings) {
  std::string wish;
  for (const Protonation& request : requests)
    if (request.state == kStateOfFile || request.state == kStateAtPh7) wish = request.state;
  const bool keeps_state = moiety.has_own_charges || (moiety.states_charges && wish == kStateOfFile) ||
                           (moiety.states_hydrogens && wish.empty());
  if (wish == kStateOfFile && !keeps_state)
    throw UsageError(fmt::format("--protonation: the file does not give all hydrogens of {}", describe(group.residue)));

  Compound at_ph7 = capped;
  const std::vector<AtomSetting> settings = settings_of(moiety, group, capped, surroundings);
  if (!moiety.states_charges || wish == kStateAtPh7) neutralise(at_ph7, settings);
  protonate_at_ph7(at_ph7, settings);
  moiety.state = keeps_state ? "the file" : "rules for pH 7";
  if (!keeps_state) capped = at_ph7;
  for (const Protonation& request : requests) {
    if (request.state == kStateOfFile || request.state == kStateAtPh7) continue;
    if (moiety.has_own_charges)
      throw UsageError(fmt::format("--protonation: {} has its file's own charges", describe(group.residue)));
    set_charge(capped, request, group.residue);
    moiety.state = "the user";
  }
  const int difference = at_ph7.charge() - capped.charge();
  moiety.compound = capped.part(first_atoms(moiety.compound.size()));
  if (!requests.empty() || moiety.has_own_charges) return;
  if (difference != 0)
    findings.warn(
        group.residue,
        fmt::format("its hydrogens are kept, and give it a charge of {}; at pH 7 it would have {}",
                    describe_charge(moiety.compound.charge()), describe_charge(moiety.compound.charge() + difference)),
        kStateAtPh7);
  if (!keeps_state && !is_crystal && moiety.source != Moiety::Source::amber && has_other_hydrogens_in_file(moiety))
    findings.warn(group.residue, "it is given its state at pH 7, though the file has other hydrogens", kStateOfFile);
}

void take_moiety_state_at_ph(Moiety& moiety, Group& group, Compound capped, std::span<const Protonation> requests,
                             const PreparationSettings& settings, const Surroundings& surroundings) {
  const std::vector<AtomSetting> atom_settings = settings_of(moiety, group, capped, surroundings);
  const bool wants_rules = std::ranges::count(requests, kStateAtPh7, &Protonation::state) > 0;
  const bool is_of_file = moiety.has_own_charges || (moiety.states_hydrogens && !wants_rules) ||
                          std::ranges::count(requests, kStateOfFile, &Protonation::state) > 0;
  for (const auto& [atoms, is_acid, pka] : ionisable_atoms(capped, moiety.compound.size())) {
    if (atom_settings[atoms[0]].is_fixed && !is_of_file) continue;
    Group::LigandSite site{{}, is_acid, capped.atoms[atoms[0]].charge, pka, is_of_file ? Held::by_file : Held::no};
    for (const int atom : atoms) {
      const std::string& name = site.atoms.emplace_back(capped.atoms[atom].name);
      if (atom_settings[atom].is_on_metal) site.held = Held::by_metal;
      for (const Protonation& request : requests)
        if (in_capitals(request.residues).ends_with('/' + in_capitals(name))) site.held = Held::by_user;
    }
    for (const GroupAtPh& wanted : settings.at_ph ? *settings.at_ph : std::span<const GroupAtPh>()) {
      if (site.held != Held::no || wanted.key != group.key + '/' + site.atoms[0]) continue;
      if (set_charge_by_protons(capped, atoms[0], wanted.charge)) site.charge = wanted.charge;
      if (requests.empty() || wants_rules) moiety.state = fmt::format("titration to pH {:g}", settings.ph.value());
    }
    group.ligand_sites.push_back(std::move(site));
  }
  moiety.compound = capped.part(first_atoms(moiety.compound.size()));
}

void add_moiety_hydrogens(Moiety& moiety, Compound capped) {
  const int heavy = moiety.compound.size(), first_hydrogen = capped.size();
  for (int cap = heavy; cap < first_hydrogen; ++cap) capped.atoms[cap].hydrogens = 0;
  add_hydrogen_atoms(capped);
  std::vector<int> kept = first_atoms(heavy);
  for (int atom = first_hydrogen; atom < capped.size(); ++atom) kept.push_back(atom);
  Compound& compound = moiety.compound = capped.part(kept);

  const auto around = compound.neighbours();
  std::vector<std::pair<int, const Group::Member*>> in_file;
  std::vector<int> order;  // each heavy atom with its hydrogens after it
  for (int parent = 0; parent < heavy; ++parent) {
    const std::vector<Group::Member>& given = moiety.given_hydrogens[compound.atoms[parent].name];
    const auto first = std::ranges::lower_bound(around[parent], heavy, {}, &Compound::Neighbour::atom);
    order.push_back(parent);
    for (auto next = first; next != around[parent].end(); ++next) {
      order.push_back(next->atom);
      if (std::ssize(given) == around[parent].end() - first) in_file.emplace_back(next->atom, &given[next - first]);
    }
  }
  // The file's names are taken if they are all there, and differ.
  std::set<std::string> names;
  for (const auto& [name, member] : moiety.given) names.insert(name);
  for (const auto& [atom, member] : in_file) names.insert(member->name);
  const bool is_whole = names.size() == compound.atoms.size();
  for (const auto& [atom, member] : in_file) {
    if (is_whole) compound.atoms[atom].name = member->name;
    compound.atoms[atom].position = member->position;
    moiety.given.emplace(compound.atoms[atom].name, *member);
  }
  if (moiety.given.size() == compound.atoms.size())
    std::ranges::stable_sort(order, {}, [&](int atom) { return moiety.given.at(compound.atoms[atom].name).place; });
  compound = compound.part(order);
}

}  // namespace molvolt
