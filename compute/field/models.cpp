#include "compute/field/models.hpp"

#include <fmt/ranges.h>

#include "compute/field/pb_solver.hpp"
#include "compute/physics/salt.hpp"

namespace molvolt {
namespace {

std::string describe_pb_medium(const PotentialSettings& settings) {
  const PbSettings& pb = settings.pb;
  std::string text = fmt::format("dielectric constants of {:g} in the solute and {:g} in the solvent",
                                 pb.inner_dielectric, settings.epsilon());
  std::vector<std::string> ions;
  ions.reserve(pb.ions.size());
  for (const SaltIon& ion : pb.ions) ions.push_back(fmt::format("{:g} mol/L of charge {:+}", ion.molar, ion.charge));
  if (settings.ionic_strength() == 0) return text + ", and no salt";
  return text + fmt::format(", and {} at {:g} K, kept {:g} Å from the atoms' spheres",
                            ions.empty() ? fmt::format("{:g} mol/L of a 1:1 salt", settings.salt_molar)
                                         : fmt::format("mobile ions ({})", fmt::join(ions, ", ")),
                            settings.temperature, pb.ion_radius);
}

std::string describe_pb(const PotentialSettings& settings) {
  const PbSettings& pb = settings.pb;
  const double membrane = pb.membrane.thickness.value_or(0);
  return fmt::format(
      "pb ({}dielectrics {:g} and {:g}, {}{})", pb.nonlinear ? "nonlinear, " : "", pb.inner_dielectric,
      settings.epsilon(),
      pb.ions.empty() ? fmt::format("salt {:.3g} mol/L", settings.salt_molar) : "ions " + describe(pb.ions),
      membrane > 0 ? fmt::format(", membrane {:g} A", membrane) : "");
}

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
      {.value = Model::pb,
       .name = "pb",
       .explanation = "Poisson–Boltzmann: a molecule of low dielectric in salt water. This is the model to publish.",
       .dielectric = kWaterDielectric,
       .has_salt = true,
       .has_boundary = true,
       .make_solver = [](Device& device) -> std::unique_ptr<FieldSolver> { return std::make_unique<PbSolver>(device); },
       .usual_level_kt = 1,
       .describe_medium = describe_pb_medium},
  };
  return table;
}

}  // namespace

const std::deque<ModelInfo>& models() { return model_table(); }

Model add_model(ModelInfo row) {
  row.value = static_cast<Model>(models().size());
  return model_table().emplace_back(row).value;
}

std::vector<SaltIon> PotentialSettings::salt_ions() const {
  return has_boundary() && !pb.ions.empty() ? pb.ions : std::vector<SaltIon>{{1, salt_molar}, {-1, salt_molar}};
}

double PotentialSettings::ionic_strength() const { return molvolt::ionic_strength(salt_ions()); }

std::optional<PairPotential> pair_potential_for(const PotentialSettings& settings) {
  const ModelInfo& model = info(settings.model);
  if (!model.law) return std::nullopt;
  const double epsilon = settings.epsilon();
  return PairPotential{*model.law, kCoulomb / epsilon,
                       model.has_salt ? inverse_debye_length(epsilon, settings.salt_molar, settings.temperature) : 0};
}

std::string describe(const PotentialSettings& settings) {
  const ModelInfo& model = info(settings.model);
  if (model.has_boundary) return describe_pb(settings);
  return fmt::format("{} (dielectric {:g}{}{})", model.name, settings.epsilon(),
                     model.law == PairLaw::distance ? "r" : "",
                     model.has_salt ? fmt::format(", salt {:.3g} mol/L", settings.salt_molar) : "");
}

std::string describe(std::span<const SaltIon> ions) {
  std::vector<std::string> parts;
  for (const SaltIon& ion : ions) parts.push_back(fmt::format("{:+}:{}", ion.charge, ion.molar));
  return fmt::format("{}", fmt::join(parts, ","));
}

}  // namespace molvolt
