#include "compute/field/models.hpp"

#include <fmt/format.h>

namespace molvolt {
namespace {

std::deque<ModelInfo>& model_table() {
  static std::deque<ModelInfo> table{
      {.value = Model::vacuum,
       .name = "vacuum",
       .explanation = "k q / (ε r) with ε = 1: the textbook sum.",
       .dielectric = 1,
       .law = PairLaw::vacuum,
       .describe_medium =
           [](const PotentialSettings& settings) {
             return fmt::format("a uniform dielectric constant of {:g} and no dielectric boundary", settings.epsilon());
           }},
      {.value = Model::distance,
       .name = "distance",
       .explanation = "k q / (4 r²): a dielectric that grows with distance, ε = 4r.",
       .dielectric = 4,
       .law = PairLaw::distance,
       // A lone charge is at 1 kT/e 11.8 Å away, past the grid's usual padding; at 2 kT/e, 8.4 Å away.
       .usual_level_kt = 2,
       .describe_medium =
           [](const PotentialSettings& settings) {
             return fmt::format("a distance-dependent dielectric (ε = {:g}r) and no dielectric boundary",
                                settings.epsilon());
           }},
      {.value = Model::debye,
       .name = "debye",
       .explanation = "k q exp(-κr) / (78.5 r): salt water, after Debye and Hückel.",
       .dielectric = kWaterDielectric,
       .has_salt = true,
       .law = PairLaw::debye,
       .usual_level_kt = 1,
       .describe_medium =
           [](const PotentialSettings& settings) {
             return fmt::format(
                 "Debye–Hückel screening (ε = {:g}, ionic strength {:g} mol/L) and no dielectric boundary",
                 settings.epsilon(), settings.salt_molar);
           }},
  };
  return table;
}

}  // namespace

const std::deque<ModelInfo>& models() { return model_table(); }

Model add_model(ModelInfo row) {
  row.value = static_cast<Model>(models().size());
  return model_table().emplace_back(row).value;
}

std::optional<PairPotential> pair_potential_for(const PotentialSettings& settings) {
  const ModelInfo& model = info(settings.model);
  if (!model.law) return std::nullopt;
  const double epsilon = settings.epsilon();
  return PairPotential{*model.law, kCoulomb / epsilon,
                       model.has_salt ? inverse_debye_length(epsilon, settings.salt_molar, settings.temperature) : 0};
}

std::string describe(const PotentialSettings& settings) {
  const ModelInfo& model = info(settings.model);
  return fmt::format("{} (dielectric {:g}{}{})", model.name, settings.epsilon(),
                     model.law == PairLaw::distance ? "r" : "",
                     model.has_salt ? fmt::format(", salt {:.3g} mol/L", settings.salt_molar) : "");
}

}  // namespace molvolt
