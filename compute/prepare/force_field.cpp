#include "compute/prepare/force_field.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>
#include <numbers>
#include <ranges>
#include <sstream>

#include "assets/embedded.hpp"
#include "compute/core/elements.hpp"

namespace molvolt {
namespace {

using Json = nlohmann::json;
using TypeIndices = std::map<std::string, int>;
constexpr double kDegree = std::numbers::pi / 180;

template <class Types>
std::uint64_t key_of(const Types& types) {
  std::uint64_t key = 0;
  for (const int type : types) key = key << 16 | (type + 1);
  return key;
}

Template template_of(const std::string& name, const Json& row, const TypeIndices& types) {
  const std::map<std::string, Kind> kinds{
      {"protein", Kind::protein}, {"nucleic", Kind::nucleic}, {"ion", Kind::ion}, {"water", Kind::water}};
  Template form{
      .name = name, .kind = kinds.at(row["kind"]), .head = row["head"], .tail = row["tail"], .bonds = row["bonds"]};
  for (const Json& atom : row["atoms"])
    form.atoms.push_back({atom[0], types.at(atom[1]), atom[2], atom[3], {atom[4], atom[5], atom[6]}});
  for (const auto& [i, j] : form.bonds) {
    if (form.atoms[i].element == kHydrogen && form.atoms[j].element == kHydrogen) continue;  // keeps water rigid
    form.atoms[i].bonded.push_back(j);
    form.atoms[j].bonded.push_back(i);
  }
  for (const Json& term : row["impropers"])
    form.impropers.push_back({{term[0], term[1], term[2], term[3]}, term[4], 2, std::numbers::pi});
  return form;
}

}  // namespace

int Template::find(std::string_view atom_name) const {
  const auto atom = std::ranges::find(atoms, atom_name, &TemplateAtom::name);
  return atom == atoms.end() ? -1 : static_cast<int>(atom - atoms.begin());
}

int Template::hydrogens_on(int atom) const {
  return static_cast<int>(
      std::ranges::count_if(atoms[atom].bonded, [&](int other) { return atoms[other].element == kHydrogen; }));
}

bool Template::in_ring(int first, int second) const {
  std::vector<int> reached{first};
  for (std::size_t n = 0; n < reached.size(); ++n) {
    for (const int next : atoms[reached[n]].bonded)
      if ((n > 0 || next != second) && std::ranges::count(reached, next) == 0) reached.push_back(next);
  }
  return std::ranges::count(reached, second) > 0;
}

ForceField::ForceField() {
  const Json tables = Json::parse(embedded("force_field.json"));
  TypeIndices indices;
  for (const auto& [name, row] : tables["types"].items()) {
    indices[name] = static_cast<int>(types_.size());
    types_.push_back({name, row[0], row[1], row[2], row[3]});
  }
  for (const auto& [name, row] : tables["born"].items()) born_[name] = {row[0], row[1]};
  for (const auto& [name, row] : tables["residues"].items()) templates_[name] = template_of(name, row, indices);

  const auto add = [&](const std::string& names, const std::vector<double>& values) {
    std::vector<int> types;
    std::istringstream words(names);
    for (std::string name; words >> name;) types.push_back(indices.at(name));
    parameters_[key_of(types)] = parameters_[key_of(std::views::reverse(types))] = values;
  };
  for (const auto& [names, row] : tables["bonds"].items()) add(names, row);
  for (const auto& [names, row] : tables["angles"].items()) add(names, {row[0], row[1].get<double>() * kDegree});
  for (const auto& [names, row] : tables["torsions"].items()) {
    std::vector<double> values;
    for (const Json& term : row)
      values.insert(values.end(), {term[0].get<double>(), term[1].get<double>(), term[2].get<double>() * kDegree});
    add(names, values);
  }
}

const ForceField& ForceField::amber() {
  static const ForceField field;
  return field;
}

const Template* ForceField::find(std::string_view residue_name) const {
  const auto found = templates_.find(residue_name);
  return found == templates_.end() ? nullptr : &found->second;
}

Born ForceField::born(std::uint8_t element, bool on_nitrogen) const {
  constexpr Born kOthers{1.5, 0.8};
  const auto found = born_.find(element == kHydrogen && on_nitrogen ? "H-N" : element_symbol(element));
  return found == born_.end() ? kOthers : found->second;
}

const std::vector<double>* ForceField::parameters(std::initializer_list<int> types) const {
  const auto found = parameters_.find(key_of(types));
  return found == parameters_.end() ? nullptr : &found->second;
}

}  // namespace molvolt
