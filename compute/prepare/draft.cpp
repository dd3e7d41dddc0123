#include "compute/prepare/draft.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "compute/core/elements.hpp"

namespace molvolt {
namespace {

using Members = std::vector<const Group::Member*>;

// Programs disagree on hydrogens' names, so a name counts only if the atom lies where that name belongs. The rest go
// to free places on their nearest heavy atom. Returns how many are left over.
int match_hydrogens(const Group& group, const Template& residue_template, Members& given) {
  constexpr double kShortest = 0.7, kLongest = 1.5;  // Å
  const auto bond_length = [&](const Group::Member& hydrogen, int slot) -> double {
    if (slot < 0 || given[slot] != nullptr || residue_template.atoms[slot].element != kHydrogen) return INFINITY;
    const Group::Member* parent = given[residue_template.atoms[slot].bonded[0]];
    const double distance = parent == nullptr ? 0 : length(parent->position - hydrogen.position);
    return distance < kShortest ? INFINITY : distance;
  };
  Members misnamed;
  for (const Group::Member& hydrogen : group.hydrogens) {
    const int slot = residue_template.find(hydrogen.name);
    if (bond_length(hydrogen, slot) < kLongest) {
      given[slot] = &hydrogen;
    } else {
      misnamed.push_back(&hydrogen);
    }
  }
  return static_cast<int>(std::ranges::count_if(misnamed, [&](const Group::Member* hydrogen) {
    int best = -1;
    for (int slot = 0; slot < std::ssize(residue_template.atoms); ++slot)
      if (bond_length(*hydrogen, slot) < std::min(kLongest, bond_length(*hydrogen, best))) best = slot;
    if (best >= 0) given[best] = hydrogen;
    return best < 0;
  }));
}

// A DraftMaker lists the prepared structure's atoms and bonds, and matches the input's atoms to those of the templates.
class DraftMaker {
 public:
  DraftMaker(const std::vector<Group>& groups, const ParameterSet& parameters, Findings& findings)
      : groups_(groups), findings_(findings), draft_{&parameters}, templated_(groups.size()) {}

  Draft make(std::span<const Ligand> ligands, const OwnTerms& own) && {
    Structure& structure = draft_.structure;
    for (std::size_t n = 0; n < groups_.size(); ++n)
      if (!groups_[n].dropped && groups_[n].kind != Kind::other) add_from_template(n);
    for (std::size_t n = 0; n < groups_.size(); ++n) add_links(n);
    add_own_terms(own);
    for (const Ligand& ligand : ligands) add_ligand(ligand);

    const int charged = size();
    for (const auto& [atom, residue] : surplus_) add_uncharged(*atom, residue);
    for (const Group& group : groups_)
      if (!group.dropped && group.kind == Kind::other) add_uncharged(group);
    structure.uncharged = size() - charged;
    add_bonds(
        bonds_by_distance(std::span(structure.atoms).subspan(charged), std::span(structure.positions).subspan(charged)),
        charged);
    draft_.graph = graph_of(structure.bonds, structure.atoms.size());
    return std::move(draft_);
  }

 private:
  int size() const { return static_cast<int>(draft_.structure.atoms.size()); }

  int add_residue(const Residue& residue) {
    draft_.structure.residues.push_back(residue);
    return static_cast<int>(draft_.structure.residues.size()) - 1;
  }

  void add_atom(Atom atom, int source, std::optional<Vec3d> position) {
    if (source < 0)
      ++(atom.element == kHydrogen ? findings_.report.hydrogens_added : findings_.report.heavy_atoms_added);
    draft_.structure.atoms.push_back(std::move(atom));
    draft_.structure.positions.push_back(position.value_or(Vec3d{}));
    draft_.sources.push_back(source);
    draft_.placed.push_back(position.has_value());
  }

  void add_bonds(std::span<const ChemicalBond> bonds, int first_atom) {
    for (const auto& [i, j, order] : bonds) draft_.structure.bonds.push_back({first_atom + i, first_atom + j, order});
  }

  void add_from_template(std::size_t n) {
    const Group& group = groups_[n];
    const Template& residue_template = *group.find_template();
    Residue named = group.residue;
    named.name = group.kind == Kind::water ? "HOH" : group.state;
    named.hetero = group.own ? named.hetero || group.residue.starts_chain : !group.is_polymer();
    named.starts_chain =
        group.first ||
        (!draft_.templated.empty() && draft_.templated.back().residue_template->tail < 0 && group.kind != Kind::water);
    const int residue = add_residue(named);
    draft_.templated.push_back(templated_[n] = {&residue_template, size()});

    const Members given = group.own ? own_members(group, residue) : match(group, residue_template, residue);
    int rebuilt = 0;
    for (int slot = 0; slot < std::ssize(residue_template.atoms); ++slot) {
      const TemplateAtom& atom = residue_template.atoms[slot];
      const Group::Member* member = given[slot];
      add_atom({.name = atom.name,
                .residue = residue,
                .element = atom.element,
                .charge = atom.charge,
                .radius = member == nullptr ? 0 : member->radius},
               member == nullptr ? -1 : member->source,
               member == nullptr ? std::nullopt : std::optional(member->position));
      for (const int other : atom.bonded)
        if (other < slot)
          draft_.structure.bonds.push_back(
              {templated_[n].first_atom + other, size() - 1, residue_template.order_between(other, slot)});
      rebuilt += member == nullptr && atom.element != kHydrogen ? 1 : 0;
    }
    if (rebuilt > 0) findings_.changed(group.residue, "missing heavy atoms are rebuilt", rebuilt);
    if (group.residue.name == "MSE") findings_.changed(group.residue, "taken for methionine");
    if (group.kind == Kind::ion)
      findings_.changed(group.residue, fmt::format("an ion of charge {:+g}", residue_template.atoms[0].charge));
  }

  Members own_members(const Group& group, int residue) {
    Members given;
    std::set<int> places;
    for (const std::optional<Group::Member>& member : group.own->given) {
      given.push_back(member ? &*member : nullptr);
      if (member) places.insert(member->place);
    }
    const auto is_unused = [&](const Group::Member& atom) { return !places.contains(atom.place); };
    for (const Group::Member& atom : group.heavy) {
      if (!is_unused(atom)) continue;
      surplus_.emplace_back(&atom, residue);
      findings_.left_out(group.residue, "only the atoms that its template lacks", 1, Fate::partly_drawn);
    }
    if (const auto removed = static_cast<int>(std::ranges::count_if(group.hydrogens, is_unused)); removed > 0)
      findings_.changed(group.residue, "hydrogens of another state are removed", removed);
    return given;
  }

  void add_own_terms(const OwnTerms& own) {
    const auto atom_at = [&](const OwnTerms::Place& place) { return templated_[place.group].first_atom + place.slot; };
    for (const auto& [first, second, order] : own.links)
      draft_.structure.bonds.push_back({atom_at(first), atom_at(second), order});
    for (const auto& [places, values] : own.bonded) {
      std::vector<int> atoms(places.size());
      std::ranges::transform(places, atoms.begin(), atom_at);
      draft_.own_terms.emplace_hint(draft_.own_terms.end(), std::move(atoms), values);
    }
    for (const auto& [at, values] : own.impropers)
      draft_.own_impropers.push_back(
          {{atom_at(at[0]), atom_at(at[1]), atom_at(at[2]), atom_at(at[3])}, values[0], values[1], values[2]});
    for (const auto& [ends, scales] : own.scales14)
      draft_.own_scales14[std::minmax({atom_at(ends[0]), atom_at(ends[1])})] = scales;
    std::ranges::transform(own.restrained_metals, std::back_inserter(draft_.restrained_metals), atom_at);
  }

  Members match(const Group& group, const Template& residue_template, int residue) {
    Members given(residue_template.atoms.size());
    std::vector<std::string> unknown;
    for (const Group::Member& atom : group.heavy) {
      if (const int slot = residue_template.find(atom.name);
          slot >= 0 && given[slot] == nullptr && residue_template.atoms[slot].element != kHydrogen) {
        given[slot] = &atom;
        continue;
      }
      surplus_.emplace_back(&atom, residue);
      unknown.push_back(atom.name);
    }
    if (const auto count = static_cast<int>(unknown.size()); count > 0) {
      const bool is_phosphate = group.kind == Kind::nucleic && group.first && std::ranges::count(unknown, "P") > 0;
      unknown.resize(std::min<std::size_t>(unknown.size(), 8));
      findings_.left_out(group.residue,
                         fmt::format("{} ({})",
                                     is_phosphate ? "only its 5' phosphate, which Amber's strands lack"
                                                  : "only the atoms that its template lacks",
                                     fmt::join(unknown, " ")),
                         count, Fate::partly_drawn);
    }
    if (const int removed = match_hydrogens(group, residue_template, given); removed > 0)
      findings_.changed(group.residue, "hydrogens that its template lacks are removed", removed);
    return given;
  }

  void add_links(std::size_t n) {
    const Group& group = groups_[n];
    const Draft::TemplatedResidue& templated = templated_[n];
    if (group.next >= 0)
      draft_.structure.bonds.push_back(
          {templated.first_atom + templated.residue_template->tail,
           templated_[group.next].first_atom + templated_[group.next].residue_template->head});
    if (group.disulfide < static_cast<int>(n)) return;
    const Draft::TemplatedResidue& other = templated_[group.disulfide];
    draft_.structure.bonds.push_back({templated.first_atom + templated.residue_template->find("SG"),
                                      other.first_atom + other.residue_template->find("SG")});
  }

  void add_ligand(const Ligand& ligand) {
    Residue named = ligand.residue;
    named.hetero = named.starts_chain = true;
    const int residue = add_residue(named);
    add_bonds(ligand.bonds, size());
    for (std::size_t i = 0; i < ligand.atoms.size(); ++i) {
      Atom atom = ligand.atoms[i];
      atom.residue = residue;
      add_atom(std::move(atom), ligand.sources[i], ligand.positions[i]);
    }
  }

  void add_uncharged(const Group::Member& atom, int residue) {
    add_atom({.name = atom.name, .residue = residue, .element = atom.element}, atom.source, atom.position);
  }

  void add_uncharged(const Group& group) {
    const int residue = add_residue(group.residue);
    for (const std::vector<Group::Member>* members : {&group.heavy, &group.hydrogens})
      for (const Group::Member& atom : *members) add_uncharged(atom, residue);
    findings_.left_out(group.residue, group.why_no_charges, group.size(), Fate::drawn);
  }

  const std::vector<Group>& groups_;
  Findings& findings_;
  Draft draft_;
  std::vector<Draft::TemplatedResidue> templated_;  // by group
  // Heavy atoms that their template lacks, each with its residue.
  std::vector<std::pair<const Group::Member*, int>> surplus_;
};

}  // namespace

Draft make_draft(const std::vector<Group>& groups, std::span<const Ligand> ligands, const ParameterSet& parameters,
                 const OwnTerms& own, Findings& findings) {
  return DraftMaker(groups, own.parameters ? *own.parameters : parameters, findings).make(ligands, own);
}

}  // namespace molvolt
