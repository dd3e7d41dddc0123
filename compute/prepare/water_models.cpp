#include "compute/prepare/water_models.hpp"

#include <fmt/format.h>

#include "assets/embedded.hpp"
#include "compute/chemistry/built_in_json.hpp"
#include "compute/core/elements.hpp"

namespace molvolt {

ParameterSet with_water_model(ParameterSet parameters, WaterModel model) {
  if (model == WaterModel::tip3p) return parameters;
  const char* name = kWaterModels[static_cast<int>(model)].name;
  const nlohmann::json table = parse_built_in(embedded("water_models.json"))[name];
  std::map<std::string, int> types;
  for (const auto& [type, row] : table["types"].items())
    types[type] = parameters.add_type({fmt::format("{} of {}", type, name), row[0], row[1], row[2], false});

  for (const char* residue : {kWaterTemplate, kSodiumTemplate, kChlorideTemplate}) {
    const nlohmann::json& rows = table["residues"][residue];
    Template added{.name = residue, .kind = rows["atoms"].size() > 1 ? Kind::water : Kind::ion};
    for (const auto& row : rows["atoms"]) added.atoms.push_back({row[0], types.at(row[1]), row[2], row[3], {}, {}});
    for (const auto& row : rows["bonds"]) {
      const ChemicalBond& bond = added.bonds.emplace_back(ChemicalBond{row[0], row[1]});
      parameters.add_bond({added.atoms[bond.first].type, added.atoms[bond.second].type}, row[2], row[3]);
    }
    parameters.add_template(std::move(added));
  }
  return parameters;
}

const char* title_of(WaterModel model) {
  return std::array{"TIP3P", "SPC/E", "OPC3", "TIP4P-Ew", "OPC"}[static_cast<int>(model)];
}

std::optional<WaterModel> other_model_of(const Structure& solvated, WaterModel expected) {
  constexpr double kTolerance = 0.003;  // Å; the mean of many lengths is this good even from an XTC file
  const Index points = std::ssize(with_water_model(amber_parameters(), expected).find(kWaterTemplate)->atoms);
  double bond = 0, across = 0, count = 0;
  for (Index first = solvated.charged() - points; first >= 0 && solvated.atoms[first].element == kOxygen &&
                                                  solvated.residues[solvated.atoms[first].residue].name == "WAT";
       first -= points, ++count) {
    bond += length(solvated.positions[first + 1] - solvated.positions[first]);
    across += length(solvated.positions[first + 2] - solvated.positions[first + 1]);
  }
  for (const Choice<WaterModel>& model : kWaterModels) {
    const ParameterSet parameters = with_water_model(amber_parameters(), model.value);
    const Template& water = *parameters.find(kWaterTemplate);
    if (model.value != expected && std::ssize(water.atoms) == points &&
        std::abs(bond / count - bond_length(parameters, water, 0, 1)) < kTolerance &&
        std::abs(across / count - bond_length(parameters, water, 1, 2)) < kTolerance)
      return model.value;
  }
  return std::nullopt;
}

double bond_length(const ParameterSet& parameters, const Template& residue, int first, int second) {
  return (*parameters.parameters({residue.atoms[first].type, residue.atoms[second].type}))[1];
}

std::vector<Vec3d> water_in_place_of(const std::array<Vec3d, 3>& other, const ParameterSet& parameters) {
  const Template& water = *parameters.find(kWaterTemplate);
  const auto unit = [](const Vec3d& vector) { return vector * (1 / length(vector)); };
  const Vec3d oxygen = other[0], first = unit(other[1] - oxygen), second = unit(other[2] - oxygen);
  const Vec3d bisector = unit(first + second);
  const double bond = bond_length(parameters, water, 0, 1), half = bond_length(parameters, water, 1, 2) / 2;
  const Vec3d middle = oxygen + bisector * std::sqrt(bond * bond - half * half), across = unit(first - second) * half;
  std::vector<Vec3d> positions{oxygen, middle + across, middle - across};
  if (water.atoms.size() > 3) positions.push_back(oxygen + bisector * bond_length(parameters, water, 0, 3));
  return positions;
}

}  // namespace molvolt
