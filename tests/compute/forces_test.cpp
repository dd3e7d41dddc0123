#include <fstream>
#include <nlohmann/json.hpp>

#include "compute/cpu/stepper.hpp"
#include "compute/dynamics/simulation.hpp"
#include "compute/field/accuracy.hpp"
#include "compute/physics/noise.hpp"
#include "tests/support.hpp"

namespace molvolt {
namespace {

// The first `count` atoms, with the terms that lie among them.
Structure first_atoms(Structure structure, int count) {
  Topology& topology = structure.topology.value();
  structure.atoms.resize(count);
  structure.positions.resize(count);
  topology.charges.resize(count);
  const auto outside = [&](const auto& term) { return std::ranges::max(term.atom) >= count; };
  std::erase_if(topology.bonds, outside);
  std::erase_if(topology.angles, outside);
  std::erase_if(topology.torsions, outside);
  std::erase_if(topology.pairs14, outside);
  for (std::vector<int>& later : topology.exclusions) std::erase_if(later, [&](int j) { return j >= count; });
  return structure;
}

Forces in_float64(const Structure& structure, Solvent solvent) {
  cpu::ThreadPool pool(2);
  const auto stepper =
      cpu::make_stepper(pool, {structure.topology.value(), {.solvent = solvent}}, cpu::Precision::float64);
  stepper->set_state({.positions = structure.positions});
  return stepper->forces();
}

class ForceField : public OnEachDevice {};
ON_EACH_DEVICE(ForceField);

TEST_P(ForceField, MatchesOpenMM) {
  const auto references = nlohmann::json::parse(std::ifstream("tests/data/villin_openmm.json"));
  for (const auto& solvent : std::span(kSolvents).first(2)) {
    const auto& reference = references.at(solvent.name);
    const auto [energy, forces] = evaluate_forces(device(), *villin(), {.solvent = solvent.value});
    // The terms are of the order of 1,000 kcal/mol, summed in single precision.
    for (const auto& [name, value] : {std::pair("bond", energy.bond),
                                      {"angle", energy.angle},
                                      {"torsion", energy.torsion},
                                      {"nonbonded", energy.nonbonded},
                                      {"gb", energy.gb}})
      EXPECT_NEAR(value, reference.at("energy").value(name, 0.0), 0.01) << name << " in " << solvent.name;

    std::vector<Vec3d> got;
    std::vector<Vec3d> expected;
    for (const auto& force : reference.at("every_tenth_force")) {
      got.push_back(forces.at(10 * got.size()));
      expected.push_back({force[0], force[1], force[2]});
    }
    // The sample is minimised, so its forces are small differences of large ones.
    EXPECT_LT(relative_error(got, expected), 1e-4) << solvent.name;
  }
}

TEST_P(ForceField, TakesAnyNumberOfAtoms) {
  Structure dhfr = *open_document({.sample = &kSamples[1]}).molecule();
  // Shaken out of its minimum, to have forces of the size that dynamics meets.
  for (int i = 0; i < std::ssize(dhfr.positions); ++i) dhfr.positions[i] += normal_vector(1, 0, i) * 0.015;
  for (const int count : {1, 2, 31, 32, 33, 97, 700, 1100, 1500, 2489}) {
    const Structure part = first_atoms(dhfr, count);
    for (const auto& solvent : std::span(kSolvents).first(2)) {
      const Forces got = evaluate_forces(device(), part, {.solvent = solvent.value});
      const Forces exact = in_float64(part, solvent.value);
      EXPECT_NEAR(got.energy.total(), exact.energy.total(), 3e-5 * count) << count << " in " << solvent.name;
      EXPECT_LT(relative_error(got.on_atoms, exact.on_atoms), 1e-5) << count << " in " << solvent.name;
    }
  }
}

TEST_P(ForceField, AreTheSameFarFromTheOrigin) {
  Structure far = *villin();
  for (Vec3d& position : far.positions) position += {9000, -9000, 9000};
  EXPECT_LT(relative_error(evaluate_forces(device(), far, {}).on_atoms, in_float64(*villin(), Solvent::obc2).on_atoms),
            1e-4);
}

TEST_P(ForceField, NamesAtomsThatOverlap) {
  for (const double gap : {0.0, 0.05}) {
    Structure clash = *villin();
    clash.positions[400] = clash.positions[4] + Vec3d{gap, 0, 0};
    EXPECT_REFUSAL(evaluate_forces(device(), clash, {}), "atom 5 (CA of LEU 1) and atom 401");
  }
}

TEST(Float64Forces, AreTheGradientOfTheEnergy) {
  Structure structure = first_atoms(*villin(), 120);
  structure.topology.value().born_radii[10] = 4;  // engulfs its neighbours, which real radii seldom do
  const Forces forces = in_float64(structure, Solvent::obc2);
  constexpr double kStep = 1e-5;
  for (int i = 0; i < 120; ++i) {
    const auto energy_at = [&](double shift) {
      Structure moved = structure;
      moved.positions[i][i % 3] += shift;
      return in_float64(moved, Solvent::obc2).energy.total();
    };
    EXPECT_NEAR(forces.on_atoms[i][i % 3], (energy_at(-kStep) - energy_at(kStep)) / (2 * kStep), 1e-5) << i;
  }
}

}  // namespace
}  // namespace molvolt
