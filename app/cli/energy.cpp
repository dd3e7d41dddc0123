#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "app/cli/common.hpp"
#include "compute/dynamics/simulation.hpp"

namespace molvolt::cli {

void run_energy(const Options& options) {
  const Molecule molecule = open_for_forces(options);
  Devices devices(options.backend, options.threads);
  tell_device(devices, options);
  const DynamicsSettings settings = dynamics_of(options, *molecule);
  if (settings.solvent == Solvent::pme) tell_of_fft(devices);
  const auto [energy, forces] = evaluate_forces(devices.chosen(), *molecule, settings);

  Json terms{
      {"bond", energy.bond}, {"angle", energy.angle}, {"torsion", energy.torsion}, {"nonbonded", energy.nonbonded}};
  if (settings.solvent == Solvent::obc2) terms["gb"] = energy.gb;
  if (molecule->topology && !molecule->topology->cmaps.empty()) terms["cmap"] = energy.cmap;
  terms["total"] = energy.total();
  if (!options.json) {
    for (const auto& [name, value] : terms.items()) fmt::print("{:<10}{:16.4f} kcal/mol\n", name, value.get<double>());
    return;
  }
  Json list = Json::array();
  for (const Vec3d& force : forces) list.push_back(to_json(force));
  print_json({{"energy", terms}, {"forces", list}});
}

}  // namespace molvolt::cli
