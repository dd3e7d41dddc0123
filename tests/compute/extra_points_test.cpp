#include <nlohmann/json.hpp>

#include "compute/dynamics/simulation.hpp"
#include "compute/field/accuracy.hpp"
#include "compute/io/line_reader.hpp"
#include "compute/prepare/solvate.hpp"
#include "tests/support.hpp"

namespace molvolt {
namespace {

constexpr DynamicsSettings kExactEwald{.solvent = Solvent::pme, .ewald_tolerance = 1e-6};

Molecule with_extra_points(const std::string& name, const std::optional<Solvation>& solvation = std::nullopt) {
  return open_document({.files = {"tests/data/" + name + ".prmtop.gz", "tests/data/" + name + ".rst7.gz"},
                        .solvation = solvation})
      .molecule();
}

class ExtraPoints : public OnEachDevice {
 protected:
  void expect_as_peer(const char* name, const DynamicsSettings& settings, double energy_error, double force_error) {
    const auto reference = nlohmann::json::parse(unpacked_bytes("tests/data/extra_points.json.gz", 1 << 22))[name];
    const auto [energy, forces] = evaluate_forces(device(), *with_extra_points(name), settings);
    EXPECT_NEAR(energy.total(), reference["energy"].get<double>(), energy_error);
    std::vector<Vec3d> expected;
    for (const auto& force : reference["forces"]) expected.push_back({force[0], force[1], force[2]});
    ASSERT_EQ(forces.size(), expected.size());
    EXPECT_LT(relative_error(forces, expected), force_error);
  }

  void expect_constant_energy(const char* name, Solvent solvent) {
    const Molecule molecule = with_extra_points(name);
    Simulation run(device(), *molecule, {.solvent = solvent, .thermostat = Thermostat::none, .timestep_fs = 0.5});
    run.minimise(30, ignore_progress);
    const Observation before = run.observe().observation;
    EXPECT_NEAR(before.temperature, 300, 100);  // of the atoms with mass alone
    run.advance(200);
    EXPECT_NEAR(run.observe().observation.total(), before.total(), 0.003 * before.kinetic);
  }
};
ON_EACH_DEVICE(ExtraPoints);

TEST_P(ExtraPoints, OpcWaterMatchesOpenMM) { expect_as_peer("opc", kExactEwald, 0.02, 2e-5); }

// Amber's Coulomb constant is 3.5e-5 less than ours.
TEST_P(ExtraPoints, LonePairsMatchSander) { expect_as_peer("lone_pairs", {.solvent = Solvent::vacuum}, 0.005, 5e-5); }

TEST_P(ExtraPoints, OpcWaterKeepsItsEnergy) { expect_constant_energy("opc", Solvent::pme); }
TEST_P(ExtraPoints, LonePairsKeepTheirEnergy) { expect_constant_energy("lone_pairs", Solvent::vacuum); }

TEST_P(ExtraPoints, ARestoredRunGoesTheSameWayAtConstantPressure) {
  const Molecule molecule = with_extra_points("opc");
  const DynamicsSettings settings{.solvent = Solvent::pme, .cutoff = 8, .pressure_bar = 1};
  Simulation first(device(), *molecule, settings), second(device(), *molecule, settings);
  first.minimise(20, ignore_progress);
  first.advance(100);
  second.restore(first.observe());
  first.advance(110);
  for (const Index steps : {1, 109}) second.advance(steps);
  EXPECT_EQ(first.observe().state.positions, second.observe().state.positions);
}

// The molecules are neutral only with their extra points.
TEST_P(ExtraPoints, AFieldDoesNotCarryNeutralMoleculesAway) {
  const Molecule molecule = with_extra_points("lone_pairs");
  ASSERT_NEAR(net_charge(*molecule), 0, 1e-3);
  Simulation run(
      device(), *molecule,
      {.solvent = Solvent::vacuum, .thermostat = Thermostat::none, .temperature = 0, .field_mv_per_cm = {0, 10, 0}});
  run.advance(50);
  double momentum = 0;
  const Topology& topology = run.system().topology;
  for (int i = 0; i < topology.atom_count(); ++i) momentum += topology.masses[i] * run.observe().state.velocities[i].y;
  EXPECT_NEAR(momentum, 0, 0.2);  // one elementary charge would gain 96 g/mol Å/ps
}

// tleap's box of OPC is solvated again, as if its waters were a crystal's: they must come out as tleap made them.
TEST(WaterModels, OpcIsTleaps) {
  Structure dry = *with_extra_points("opc");
  const Topology tleaps = dry.topology.value();
  dry.topology.value().periodic = false;
  const Structure wet = solvate(dry, {.padding = 0, .water = WaterModel::opc});
  const Topology& ours = wet.topology.value();
  const ExtraPoint& theirs = tleaps.extra_points.back();
  for (const ExtraPoint& point : {ours.extra_points[tleaps.extra_points.size() - 1], ours.extra_points.back()}) {
    EXPECT_NEAR(point.weight, theirs.weight, 1e-7);
    for (int n = 0; n < 4; ++n) {
      EXPECT_NEAR(ours.charges[point.parent + n], tleaps.charges[theirs.parent + n], 1e-6);
      EXPECT_EQ(ours.masses[point.parent + n], tleaps.masses[theirs.parent + n]);
    }
    const auto repulsion = [](const Topology& of, int atom) {
      return of.lennard_jones[Index{of.types[atom]} * (of.type_count + 1)].a;
    };
    EXPECT_NEAR(repulsion(ours, point.parent) / repulsion(tleaps, theirs.parent), 1, 1e-6);
    EXPECT_NEAR(length(wet.positions[point.atom] - wet.positions[point.parent]), 0.1594,
                1e-4);  // Izadi and others, 2014
  }
  for (int atom = 0; atom < tleaps.atom_count(); ++atom) EXPECT_EQ(ours.exclusions[atom], tleaps.exclusions[atom]);
}

// The peptide's lone pairs stay, and the five-point water beside it does not.
TEST(WaterModels, AStructuresOwnWaterTakesTheModel) {
  const Molecule wet = with_extra_points("lone_pairs", Solvation{.padding = 2, .water = WaterModel::tip4pew});
  const Molecule dry = with_extra_points("lone_pairs");
  const Index oxygen = dry->charged() - 5;
  EXPECT_THAT(wet->notes, testing::Contains(testing::HasSubstr("its own water becomes TIP4P-Ew too: 1 molecule")));
  EXPECT_EQ(wet->positions[oxygen], dry->positions[oxygen]);
  EXPECT_NEAR(wet->atoms[oxygen + 3].charge, -1.04844, 1e-6);  // Horn and others, 2004
  EXPECT_EQ(wet->atoms[oxygen + 4].residue, wet->atoms[oxygen + 3].residue + 1);
  EXPECT_LT(farthest_misplacement(*wet, wet->cell), 1e-4);
  EXPECT_NEAR(net_charge(*wet), 0, 1e-3);
}

TEST(WaterModels, AnExtraPointWithNoFrameIsRefusedForForces) {
  std::string text = unpacked_bytes("tests/data/cmap.prmtop.gz", 1 << 22);
  text.replace(text.find("CT", text.find("AMBER_ATOM_TYPE")), 2, "EP");  // a carbon with four bonds
  const Molecule molecule =
      open_document({.files = {scratch_file("odd.prmtop", text), "tests/data/cmap.rst7.gz"}}).molecule();
  EXPECT_THAT(force_field_obstacle(*molecule).value_or(""),
              testing::HasSubstr("extra points outside Amber's usual frames"));
}

}  // namespace
}  // namespace molvolt
