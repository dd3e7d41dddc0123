#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>

#include "compute/prepare/moiety.hpp"

namespace molvolt {

// An Identifier finds out what compound a group is. It tries, in this order: the definitions that the user gives, the
// input file's own, the wwPDB's dictionary, and the group's shape. A definition counts only if the atoms bear it out.
class Identifier {
 public:
  Identifier(const Structure& input, std::span<const Definition> from_user);

  // `partners` are the atoms of other groups that this one is bonded to, each after its own atom. If it cannot tell, it
  // says why in the group.
  std::optional<Moiety> identify(Group& group, std::span<const LinkEndPair> partners, bool wants_files_hydrogens);

  bool has_used(const Definition& definition) const { return used_.contains(&definition); }

 private:
  const std::optional<Compound>& component(const std::string& name);

  const Structure& input_;
  std::span<const Definition> from_user_;
  std::multimap<int, ChemicalBond> stated_bonds_;  // by the first atom's residue
  std::map<std::string, std::optional<Compound>> components_;
  std::set<const Definition*> used_;
};

// For a ligand with its file's own charges, which must keep every atom. The bonds join its members' places. Nothing if
// it lacks hydrogens.
std::optional<Moiety> moiety_as_given(const Group& group, std::span<const ChemicalBond> bonds);

// Whether the group is that whole molecule, or lacks only a leaving group of it.
bool is_molecule(const Group& group, const Definition& definition);

// An Amber template as a compound, in the template's order. A hydrogen is counted where its head and its tail are
// bonded.
Compound compound_of(const Template& residue_template);

// A standard residue whose side chain has reacted, with the state that it has been given.
Moiety moiety_of_standard(const Group& group);

}  // namespace molvolt
