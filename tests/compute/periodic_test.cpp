#include <fstream>
#include <nlohmann/json.hpp>
#include <numbers>
#include <numeric>

#include "compute/dynamics/simulation.hpp"
#include "compute/field/accuracy.hpp"
#include "compute/field/periodic_solver.hpp"
#include "compute/physics/constraints.hpp"
#include "compute/physics/noise.hpp"
#include "compute/physics/settle.hpp"
#include "compute/topology/clusters.hpp"
#include "tests/support.hpp"

namespace molvolt {
namespace {

constexpr DynamicsSettings kInWater{.solvent = Solvent::pme};
const Progress kGoOn = [](double) { return true; };

Molecule from_tleap(const std::string& name) {
  return open_document({.files = {"tests/data/" + name + ".prmtop.gz", "tests/data/" + name + ".rst7.gz"}}).molecule();
}

const Structure& octahedron() {
  static const Molecule molecule = from_tleap("octahedron");
  return *molecule;
}

class Periodic : public OnEachDevice {
 protected:
  void expect_as_openmm(const char* name, const DynamicsSettings& settings, double energy_error, double force_error) {
    const auto reference = nlohmann::json::parse(std::ifstream("tests/data/ff19sb_openmm.json"))[name];
    const auto [energy, forces] = evaluate_forces(device(), *from_tleap(name), settings);
    EXPECT_NEAR(energy.total(), reference["energy"].get<double>(), energy_error);
    EXPECT_GT(std::abs(energy.cmap), 0.5);
    std::vector<Vec3d> got;
    std::vector<Vec3d> expected;
    for (const auto& force : reference["every_tenth_force"]) {
      got.push_back(forces.at(10 * got.size()));
      expected.push_back({force[0], force[1], force[2]});
    }
    EXPECT_LT(relative_error(got, expected), force_error);
  }
};
ON_EACH_DEVICE(Periodic);

// OpenMM's Debye length has five digits, and its lattice is another.
TEST_P(Periodic, CmapAndSaltMatchOpenMM) { expect_as_openmm("cmap", {.gb_salt_molar = 0.15}, 0.01, 1e-5); }

TEST_P(Periodic, AnOctahedronOfWaterMatchesOpenMM) {
  expect_as_openmm("octahedron", {.solvent = Solvent::pme, .ewald_tolerance = 1e-6}, 0.02, 2e-5);
  expect_as_openmm("octahedron", kInWater, 0.6, 1e-3);  // OpenMM's energy is 0.57 off at this tolerance
}

// In a box just twice the cutoff across, where one block meets several images of another.
TEST_P(Periodic, RockSaltHasMadelungsEnergy) {
  constexpr int kSide = 6;
  constexpr double kSpacing = 3;
  Structure salt{.residues = {{}}, .cell = cell_of({18, 18, 18}, {90, 90, 90})};
  Topology topology{.type_count = 1, .lennard_jones = {{0, 0}}, .periodic = true};
  for (int n = 0; n < kSide * kSide * kSide; ++n) {
    const Vec3<int> site{n / kSide / kSide, n / kSide % kSide, n % kSide};
    salt.positions.push_back(site.as<double>() * kSpacing + Vec3d{18.0 * (n % 5), 0, -18.0 * (n % 3)});
    topology.charges.push_back((site.x + site.y + site.z) % 2 == 0 ? 1 : -1);
  }
  salt.atoms.resize(salt.positions.size());
  topology.types.resize(salt.positions.size());
  topology.exclusions.resize(salt.positions.size());
  salt.topology = topology;
  const double energy =
      evaluate_forces(device(), salt, {.solvent = Solvent::pme, .ewald_tolerance = 1e-6}).energy.total();
  EXPECT_NEAR(energy / (-kCoulomb / kSpacing * kSide * kSide * kSide / 2), 1.7475646, 2e-5);
  EXPECT_REFUSAL(evaluate_forces(device(), salt, {.solvent = Solvent::pme, .cutoff = 9.1}),
                 "less than twice the cutoff");
}

// Rounding may take a pair across the cutoff, which is worth 0.01 kcal/(mol Å); a missed one inside it is worth more.
TEST_P(Periodic, AnOldListGivesTheForcesOfANewOne) {
  Simulation run(device(), octahedron(), {.solvent = Solvent::pme, .temperature = 600});
  run.minimise(20, kGoOn);
  const auto fresh = device().make_stepper(run.system());
  int old_lists = 0;
  for (int step = 0; step < 30; ++step) {
    run.advance(1);
    DynamicsState state = run.observe().state;
    old_lists += std::exchange(state.listed, {}) != state.positions ? 1 : 0;
    fresh->set_state(state);
    const std::vector<Vec3d> forces = fresh->forces().on_atoms;
    double worst = 0;
    for (std::size_t i = 0; i < forces.size(); ++i)
      worst = std::max(worst, length(forces[i] - run.observe().forces.on_atoms[i]));
    ASSERT_LT(worst, 0.02) << step;
  }
  EXPECT_GT(old_lists, 15);
  EXPECT_LT(old_lists, 30);
}

// The GPU finds neighbours through groups of 1,024 atoms, and the CPU in another way. A dodecahedron's faces are skew.
TEST(LargeBox, TheGpusForcesAreTheCpus) {
  Devices devices(std::nullopt, 0);
  if (!devices.has_gpu()) GTEST_SKIP() << devices.why_no_gpu();
  const Molecule wet = open_document({.solvation = Solvation{BoxShape::dodecahedron, 45, WaterModel::opc}}).molecule();
  ASSERT_GT(wet->charged(), 128 * 1024);
  const Forces gpu = evaluate_forces(devices.chosen(), *wet, kInWater);
  const Forces cpu = evaluate_forces(devices.cpu(), *wet, kInWater);
  EXPECT_NEAR(gpu.energy.total() / cpu.energy.total(), 1, 1e-5);
  double worst = 0;
  for (std::size_t i = 0; i < cpu.on_atoms.size(); ++i)
    worst = std::max(worst, length(gpu.on_atoms[i] - cpu.on_atoms[i]) / (1 + 0.01 * length(cpu.on_atoms[i])));
  EXPECT_LT(worst, 0.05);  // as above, with room for clashes at the seams
}

TEST_P(Periodic, ARestoredRunGoesTheSameWay) {
  const DynamicsSettings settings{.solvent = Solvent::pme, .pressure_bar = 1};
  Simulation first(device(), octahedron(), settings);
  first.minimise(20, kGoOn);
  first.advance(163);
  Simulation second(device(), octahedron(), settings);
  second.restore(first.observe());
  first.advance(257);
  for (const Index steps : {1, 100, 156}) second.advance(steps);
  EXPECT_EQ(first.observe().state.positions, second.observe().state.positions);
  EXPECT_NE(first.observe().state.cell, octahedron().cell);
}

TEST_P(Periodic, WaterKeepsItsEnergy) {
  Simulation run(device(), octahedron(), {.solvent = Solvent::pme, .thermostat = Thermostat::none, .timestep_fs = 1});
  run.minimise(50, kGoOn);
  run.advance(100);
  const Observation before = run.observe().observation;
  run.advance(400);
  EXPECT_NEAR(run.observe().observation.total(), before.total(), 0.002 * before.kinetic);
}

// Near a lone Gaussian charge, the images and the background add (2π/3V) r² and a constant.
TEST_P(Periodic, ABoxsMapIsThatOfGaussianChargesAndTheirImages) {
  constexpr double kSide = 40;
  ChargeSet charges(device(), std::array{PointCharge{0.3F, 0, 0, 1}});
  charges.cell = {{kSide, 0, 0}, {0, kSide, 0}, {0, 0, kSide}};
  DeviceMap map(device());
  PeriodicSolver(device()).solve(charges, {{{6, 1, 1}, {0.8, 0, 0}, {1, 1, 1}}, {.model = Model::vacuum}}, map, {});
  const std::vector<float> values = map.download();
  for (int n = 0; n < 6; ++n) {
    const double r = n + 0.5;
    const double images = -2.837297 / kSide + 2 * std::numbers::pi * (r * r / 3 + 1) / std::pow(kSide, 3);
    EXPECT_NEAR(values[n], kCoulomb * (std::erf(r / std::numbers::sqrt2) / r + images), 0.1) << r;  // of up to 230
  }
}

TEST_P(Periodic, PinnedAtomsStayAndAPulledOneComes) {
  Simulation run(device(), *villin(), {});
  const std::vector<Vec3d> start = run.observe().state.positions;
  const Vec3d target = start[0] * (1 + 6 / length(start[0]));
  run.hold({.pinned = {300}, .grab = Restraints::Grab{0, true, target}});
  for (int picture = 0; picture < 20; ++picture) {
    run.advance(50);
    run.observe();
  }
  EXPECT_EQ(run.observe().state.positions[300], start[300]);
  EXPECT_LT(length(run.atoms()[0].position().as<double>() - target), 2.5);
}

TEST_P(Periodic, AFieldAcceleratesANetCharge) {
  Simulation run(device(), *villin(),
                 {.thermostat = Thermostat::none, .temperature = 0, .field_mv_per_cm = {0, 10, 0}});
  run.advance(100);
  double momentum = 0;
  const Topology& topology = run.system().topology;
  for (int i = 0; i < topology.atom_count(); ++i) momentum += topology.masses[i] * run.observe().state.velocities[i].y;
  const double in_si = net_charge(*villin()) * 96485.33 * 1e9 * 0.2e-12;  // F q E t, in kg m/s a mole
  EXPECT_NEAR(momentum * 1e-3 * 100 / in_si, 1, 1e-3);
}

TEST_P(Periodic, HeavyHydrogensAllowFourFemtoseconds) {
  const Topology& topology = villin()->topology.value();
  const std::vector<double> masses = with_heavy_hydrogens(topology, "");
  EXPECT_NEAR(std::reduce(masses.begin(), masses.end()), std::reduce(topology.masses.begin(), topology.masses.end()),
              1e-9);
  EXPECT_EQ(std::ranges::min(masses), 3.024);
  Simulation run(device(), *villin(), {.timestep_fs = 4, .friction = 10, .heavy_hydrogens = true});
  run.advance(1000);
  EXPECT_NEAR(run.observe().observation.temperature, 300, 45);  // four standard deviations
}

TEST(Boxes, CpptrajsDcdHasTheRestartsBox) {
  const Molecule molecule =
      open_document({.files = {"tests/data/octahedron.prmtop.gz", "tests/data/octahedron_cpptraj.dcd"}}).molecule();
  EXPECT_LT(length(molecule->cell.value_or(Cell{}).c - octahedron().cell.value().c), 1e-5);
}

TEST(Settle, AgreesWithIteration) {
  const Topology& topology = octahedron().topology.value();
  const std::vector<Cluster> clusters = find_clusters(topology, topology.masses, "");
  const Cluster& water = *std::ranges::find_if(clusters, &Cluster::is_water);
  const ClusterVectors<3> old(water, octahedron().positions.data());
  ClusterVectors<3> iterated = old;
  for (int a = 0; a < 3; ++a) iterated.at[a] += normal_vector(1, 0, a) * 0.05;
  ClusterVectors<3> settled = iterated;
  ASSERT_TRUE(ConstraintSolver<3>(water, old).restore(iterated));
  ASSERT_TRUE(settle(water.triangle, old.at[1] - old.at[0], old.at[2] - old.at[0], settled.at));
  for (int a = 0; a < 3; ++a) EXPECT_LT(length(settled.at[a] - iterated.at[a]), 1e-8);
}

TEST(Solvation, GivesANeutralBoxOfNearlyLiquidWater) {
  for (const auto& shape : kBoxShapes) {
    const Molecule wet = open_document({.solvation = Solvation{shape.value, 8}}).molecule();
    EXPECT_NEAR(net_charge(*wet), 0, 1e-4);
    EXPECT_EQ(wet->solute(), villin()->charged());
    CpuDevice cpu(2);
    Simulation run(cpu, *wet, kInWater);
    run.minimise(60, kGoOn);
    run.advance(20);
    EXPECT_NEAR(run.observe().observation.density, 1, 0.07) << shape.name;
  }
}

}  // namespace
}  // namespace molvolt
