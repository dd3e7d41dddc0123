#include "compute/prepare/group.hpp"

#include <algorithm>
#include <set>

#include "compute/core/elements.hpp"
#include "compute/core/text.hpp"

namespace molvolt {
namespace {

Group make_group(const Structure& structure, const Residue& residue, std::span<const int> atoms,
                 const ParameterSet& parameters) {
  Group group{identify(residue.name, parameters), residue, &parameters};
  if (group.state == "TYM" || group.state == "ARN") {  // the wwPDB has ligands of these names
    const bool is_amino_acid = std::ranges::all_of(atoms, [&](int i) {
      const Atom& atom = structure.atoms[i];
      return atom.element == kHydrogen || atom.name.starts_with('O') ||
             parameters.find(group.state)->find(amber_atom_name(atom.name, group)) >= 0;
    });
    if (!is_amino_acid || residue.hetero || structure.keeps_first_rules) static_cast<Identity&>(group) = {};
  }
  const auto is_carbon = [&](int i) { return structure.atoms[i].element == kCarbon; };
  if (group.kind == Kind::water && !structure.keeps_first_rules && std::ranges::any_of(atoms, is_carbon))
    static_cast<Identity&>(group) = {};  // the wwPDB has ligands named SOL and OPC, too
  if (const Template* ion =
          atoms.size() == 1 ? identify_ion(residue, structure.atoms[atoms[0]], parameters) : nullptr) {
    static_cast<Identity&>(group) = {Kind::ion, ion->name};
    group.heavy.push_back({ion->atoms[0].name, atoms[0], structure.positions[atoms[0]], ion->atoms[0].element});
    return group;
  }
  const bool has_aliases = group.is_polymer() || group.kind == Kind::water;
  for (const int i : atoms) {
    const Atom& atom = structure.atoms[i];
    const std::string name = has_aliases ? amber_atom_name(atom.name, group) : atom.name;
    // Some programs take HG and HE of an amino acid for mercury and helium.
    const std::uint8_t element = has_aliases && name.starts_with('H') ? kHydrogen : atom.element;
    (element == kHydrogen ? group.hydrogens : group.heavy).push_back({name, i, structure.positions[i], element});
  }
  return group;
}

// CHARMM's caps are atoms of the residue that they cap.
void add_with_caps(const Structure& structure, Residue residue, std::vector<int> atoms, const ParameterSet& parameters,
                   std::vector<Group>& groups) {
  const auto take = [&](std::initializer_list<std::string_view> names) {
    const auto taken = std::ranges::stable_partition(
        atoms, [&](int i) { return std::ranges::count(names, structure.atoms[i].name) == 0; });
    std::vector<int> result(taken.begin(), taken.end());
    atoms.erase(taken.begin(), taken.end());
    return result;
  };
  const auto has = [&](std::string_view name) {
    return std::ranges::any_of(atoms, [&](int i) { return structure.atoms[i].name == name; });
  };
  const auto named = [&](const char* name) {
    Residue cap = residue;
    cap.name = name;
    return cap;
  };
  const bool may_have_caps =
      (has("CAY") || has("NT")) && has("CA") && identify(residue.name, parameters).kind == Kind::protein;
  if (may_have_caps && has("CAY")) {
    groups.push_back(make_group(structure, named("ACE"), take({"CAY", "CY", "OY", "HY1", "HY2", "HY3"}), parameters));
    residue.starts_chain = false;
  }
  const char* amide = has("CAT") ? "NME" : "NHE";
  const std::vector<int> amide_atoms =
      may_have_caps && has("NT") ? take({"NT", "HNT", "CAT", "HT1", "HT2", "HT3"}) : std::vector<int>{};
  groups.push_back(make_group(structure, residue, atoms, parameters));
  residue.starts_chain = false;
  if (!amide_atoms.empty()) groups.push_back(make_group(structure, named(amide), amide_atoms, parameters));
}

// CHARMM's names are the same for DNA and RNA, and so were the PDB's until 2007. There the whole chain decides, since
// one residue may only have lost its O2'.
void tell_dna_from_rna(std::vector<Group>& groups) {
  std::set<std::pair<std::string, std::string>> with_ribose;
  for (const Group& group : groups)
    if (group.kind == Kind::nucleic && group.find("O2'") != nullptr)
      with_ribose.emplace(group.residue.chain, group.residue.segment);
  for (Group& group : groups) {
    if (group.may_be_dna && group.find("O2'") == nullptr &&
        (group.residue.name.size() == 3 || !with_ribose.contains({group.residue.chain, group.residue.segment})))
      group.state = "D" + group.state;
  }
}

void add_partners(const Structure& structure, std::vector<Group>& groups) {
  std::map<int, std::vector<Group::Partner>> partners;
  for (const auto& [i, j, order] : structure.links) {
    const double distance = length(structure.positions[i] - structure.positions[j]);
    partners[i].push_back({j, structure.atoms[j].element, distance});
    partners[j].push_back({i, structure.atoms[i].element, distance});
  }
  for (Group& group : groups)
    for (Group::Member& atom : group.heavy)
      if (const auto found = partners.find(atom.source); found != partners.end()) atom.partners = found->second;
}

}  // namespace

const Group::Member* Group::find(std::string_view name) const {
  for (const std::vector<Member>* members : {&heavy, &hydrogens})
    if (const auto found = std::ranges::find(*members, name, &Member::name); found != members->end()) return &*found;
  return nullptr;
}

// A neutron model may have a hydrogen and a deuterium in one place.
int Group::hydrogens_on(std::string_view name) const {
  const Member* parent = find(name);
  std::vector<Vec3d> places;
  for (const Member& hydrogen : hydrogens) {
    const double distance = parent == nullptr ? 0 : length(hydrogen.position - parent->position);
    const auto is_here = [&](const Vec3d& place) { return length(place - hydrogen.position) < 0.5; };
    if (distance > 0.7 && distance < (name == "SG" ? 1.5 : 1.25) && std::ranges::none_of(places, is_here))
      places.push_back(hydrogen.position);
  }
  return static_cast<int>(places.size());
}

const Template* Group::find_template() const {
  if (own) return &own->residue;
  if (kind == Kind::other) return nullptr;
  std::string name = state == "HIS" ? "HIE" : state;
  if (kind == Kind::nucleic) name += first ? "5" : last ? "3" : "";
  if (kind == Kind::protein && !is_cap())
    name.insert(0, first ? is_first_neutral ? "n" : "N" : last ? is_last_neutral ? "c" : "C" : "");
  return parameters->find(name);
}

std::vector<Group> make_groups(const Structure& structure, const ParameterSet& parameters) {
  std::vector<std::vector<int>> atoms_of(structure.residues.size());
  for (int i = 0; i < std::ssize(structure.atoms); ++i) atoms_of[structure.atoms[i].residue].push_back(i);
  std::vector<Group> groups;
  for (std::size_t r = 0; r < atoms_of.size(); ++r)
    if (!atoms_of[r].empty())
      add_with_caps(structure, structure.residues[r], std::move(atoms_of[r]), parameters, groups);
  tell_dna_from_rna(groups);
  if (!structure.keeps_first_rules) add_partners(structure, groups);
  return groups;
}

void Findings::add_group(GroupReport group) {
  const auto words = [](const GroupReport& row) {
    return std::tie(row.residue, row.smiles, row.bonds_from, row.state_from, row.charges_from, row.terms_from,
                    row.guesses);
  };
  const auto same = std::ranges::find(report.groups, words(group), words);
  same == report.groups.end() ? report.groups.push_back(std::move(group)) : same->places.push_back(group.places[0]);
}

Finding& Findings::add(std::vector<Finding>& list, const Residue& residue, const std::string& what, int atoms) {
  const auto [place, is_new] = places_.try_emplace({residue.name, what}, list.size());
  if (is_new) list.push_back({.residue = residue.name, .what = what});
  list[place->second].places.push_back(place_of(residue));
  list[place->second].atoms += atoms;
  return list[place->second];
}

}  // namespace molvolt
