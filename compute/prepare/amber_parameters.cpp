// Reads assets/force_field.json into a ParameterSet.
#include <numbers>
#include <sstream>

#include "assets/embedded.hpp"
#include "compute/chemistry/built_in_json.hpp"
#include "compute/prepare/parameter_set.hpp"

namespace molvolt {
namespace {

using Json = nlohmann::json;
constexpr double kDegree = std::numbers::pi / 180;

// From names with spaces between them, as "CT CT HC".
template <std::size_t count>
std::array<int, count> types_named(const std::string& names, const ParameterSet& set) {
  std::array<int, count> types{};
  std::istringstream words(names);
  for (int& type : types) {
    std::string name;
    words >> name;
    type = set.type_index(name);
  }
  return types;
}

Template template_of(const std::string& name, const Json& row, const ParameterSet& set) {
  const std::map<std::string, Kind> kinds{
      {"protein", Kind::protein}, {"nucleic", Kind::nucleic}, {"ion", Kind::ion}, {"water", Kind::water}};
  Template result{.name = name, .kind = kinds.at(row["kind"]), .head = row["head"], .tail = row["tail"]};
  for (const Json& atom : row["atoms"])
    result.atoms.push_back(
        {atom[0], set.type_index(atom[1].get<std::string>()), atom[2], atom[3], {atom[4], atom[5], atom[6]}});
  for (const Json& bond : row["bonds"]) result.bonds.push_back({bond[0], bond[1]});
  for (const Json& term : row["impropers"])
    result.impropers.push_back({{term[0], term[1], term[2], term[3]}, term[4], 2, std::numbers::pi});
  return result;
}

ParameterSet read_amber_parameters() {
  const Json tables = parse_built_in(embedded("force_field.json"));
  ParameterSet set;
  for (const auto& [name, row] : tables["types"].items()) set.add_type({name, row[0], row[1], row[2], row[3]});
  for (const auto& [name, row] : tables["born"].items()) set.add_born(name, {row[0], row[1]});
  for (const auto& [names, row] : tables["bonds"].items()) set.add_bond(types_named<2>(names, set), row[0], row[1]);
  for (const auto& [names, row] : tables["angles"].items())
    set.add_angle(types_named<3>(names, set), row[0], row[1].get<double>() * kDegree);
  for (const auto& [names, row] : tables["torsions"].items()) {
    std::vector<TorsionTerm> terms;
    for (const Json& term : row) terms.push_back({term[0], term[1], term[2].get<double>() * kDegree});
    set.add_torsion(types_named<4>(names, set), terms);
  }
  for (const auto& [name, row] : tables["residues"].items()) set.add_template(template_of(name, row, set));
  return set;
}

}  // namespace

const ParameterSet& amber_parameters() {
  static const ParameterSet set = read_amber_parameters();
  return set;
}

}  // namespace molvolt
