#include "compute/chemistry/sage.hpp"

#include <algorithm>
#include <set>

#include "compute/chemistry/built_in_json.hpp"
#include "compute/chemistry/rdkit.hpp"

namespace molvolt {
namespace {

struct SagePattern {
  std::string kind, smirks;
  std::vector<int> needed_elements;
  std::vector<double> values;
};

const std::vector<SagePattern>& sage_patterns() {
  static const std::vector<SagePattern> all = [] {
    std::vector<SagePattern> rows;
    const nlohmann::json tables = parse_built_in(patterns().table("sage.json"));
    for (const auto& [kind, table] : tables.items())
      for (const nlohmann::json& row : table) rows.push_back({kind, row[0], row[1], row[2]});
    return rows;
  }();
  return all;
}

}  // namespace

SageTerms sage_terms(const Compound& compound) {
  std::set<int> elements;
  for (const Compound::Atom& atom : compound.atoms) elements.insert(atom.element);
  const std::unique_ptr<Matcher> matcher = patterns().matcher(compound, Aromaticity::mdl);
  SageTerms terms;
  for (const auto& [kind, smirks, needed_elements, values] : sage_patterns()) {
    if (!std::ranges::includes(elements, needed_elements)) continue;
    for (std::vector<int>& atoms : matcher->find(smirks)) {
      if (kind == "ImproperTorsions") {
        std::swap(atoms[0], atoms[1]);
        std::sort(atoms.begin() + 1, atoms.end());
        terms.impropers[atoms] = values;
        continue;
      }
      if (atoms.back() < atoms.front()) std::ranges::reverse(atoms);
      (kind == "vdW" ? terms.lennard_jones : terms.bonded)[atoms] = values;
    }
  }
  return terms;
}

}  // namespace molvolt
