#include "compute/io/links.hpp"

#include <map>
#include <set>
#include <tuple>

namespace molvolt {

std::vector<ChemicalBond> find_links(const Structure& structure, std::span<const NamedLink> links) {
  using Key = std::tuple<bool, std::string, std::string, std::string>;
  const auto key_of = [](const LinkEnd& end) { return Key(end.by_segment, end.chain, end.number, end.atom); };
  std::map<Key, int> atoms;
  std::set<std::string> names;
  for (const NamedLink& link : links) {
    for (const LinkEnd& end : link) {
      atoms.emplace(key_of(end), -1);
      names.insert(end.atom);
    }
  }
  for (int i = 0; i < std::ssize(structure.atoms) && !links.empty(); ++i) {
    const Atom& atom = structure.atoms[i];
    if (!names.contains(atom.name)) continue;
    const Residue& residue = structure.residues[atom.residue];
    for (const Key& key :
         {Key(false, residue.chain, residue.number, atom.name), Key(true, residue.segment, residue.number, atom.name),
          Key(true, residue.segment, "", atom.name)})
      if (const auto found = atoms.find(key); found != atoms.end() && found->second < 0) found->second = i;
  }
  std::vector<ChemicalBond> pairs;
  for (const auto& [first, second] : links)
    if (const ChemicalBond pair{atoms[key_of(first)], atoms[key_of(second)]}; pair.first >= 0 && pair.second >= 0)
      pairs.push_back(pair);
  return pairs;
}

}  // namespace molvolt
