#include <numbers>
#include <numeric>

#include "compute/dynamics/simulation.hpp"
#include "compute/physics/noise.hpp"
#include "tests/support.hpp"

namespace molvolt {
namespace {

// Atoms that feel only the bonds given to them.
Structure toy(const std::vector<Vec3d>& positions, const std::vector<double>& masses, const std::vector<Bond>& bonds) {
  const std::size_t count = positions.size();
  return {.atoms = std::vector<Atom>(count),
          .residues = {{}},
          .positions = positions,
          .topology = Topology{.charges = std::vector<double>(count),
                               .masses = masses,
                               .bonds = bonds,
                               .type_count = 1,
                               .types = std::vector<int>(count),
                               .lennard_jones = {{0, 0}},
                               .exclusions = std::vector<std::vector<int>>(count)}};
}

// Rigid waters and ammonium ions, and lone atoms.
Structure ideal_gas() {
  std::vector<Vec3d> positions;
  std::vector<double> masses;
  std::vector<Bond> bonds;
  for (int n = 0; n < 40; ++n) {
    const int first = 9 * n;
    for (const Vec3d at : {Vec3d{0, 0, 0},
                           {1, 0, 0},
                           {-0.2, 0.9, 0},
                           {5, 0, 0},
                           {5.6, 0.6, 0.6},
                           {5.6, -0.6, -0.6},
                           {4.4, 0.6, -0.6},
                           {4.4, -0.6, 0.6},
                           {9, 0, 0}})
      positions.push_back(at + Vec3d{0, 4.0 * n, 0});
    masses.insert(masses.end(), {16, 1, 1, 14, 1, 1, 1, 1, 23});
    for (const auto& [a, b, length] : {std::tuple(0, 1, 0.9572),
                                       {2, 0, 0.9572},
                                       {1, 2, 1.5136},
                                       {3, 4, 1.01},
                                       {5, 3, 1.01},
                                       {3, 6, 1.01},
                                       {3, 7, 1.01}})
      bonds.push_back({{first + a, first + b}, 0, length, true});
  }
  return toy(positions, masses, bonds);
}

double spread(const std::vector<double>& values) {
  const double mean = std::reduce(values.begin(), values.end()) / static_cast<double>(values.size());
  double sum = 0;
  for (const double value : values) sum += (value - mean) * (value - mean);
  return std::sqrt(sum / static_cast<double>(values.size()));
}

class Dynamics : public OnEachDevice {};
ON_EACH_DEVICE(Dynamics);

TEST_P(Dynamics, ASpringHasItsTextbookPeriod) {
  // Two carbons on K = 300 kcal/(mol Å²): ω² = 2K/μ, in SI units.
  const double omega = std::sqrt(2 * 300 * 4184 / 1e-20 / 6e-3);
  const Structure spring = toy({{0, 0, 0}, {1.6, 0, 0}}, {12, 12}, {{{0, 1}, 300, 1.5, false}});
  constexpr int kSteps = 500;
  Simulation run(device(), spring,
                 {.solvent = Solvent::vacuum,
                  .thermostat = Thermostat::none,
                  .timestep_fs = std::numbers::pi / 2 / omega * 1e15 / kSteps,
                  .temperature = 0});
  run.advance(kSteps);  // a quarter of a period: all the energy is kinetic
  const Snapshot& frame = run.observe();
  EXPECT_NEAR(length(frame.state.positions[1] - frame.state.positions[0]), 1.5, 1e-6);
  EXPECT_NEAR(frame.observation.kinetic, 300 * 0.1 * 0.1, 1e-4);
}

TEST_P(Dynamics, RigidMoleculesKeepTheirShapeAndTakeTheBathsTemperature) {
  const Structure gas = ideal_gas();
  Simulation run(device(), gas, {.solvent = Solvent::vacuum, .temperature = 100, .friction = 50});
  run.observe();
  run.adjust({.temperature = 400, .friction = 50});
  run.advance(200);
  double mean = 0;
  for (int sample = 0; sample < 100; ++sample) {
    run.advance(21);
    mean += run.observe().observation.temperature / 100;
  }
  EXPECT_NEAR(mean, 400, 8);  // 800 degrees of freedom in 100 samples: four standard errors
  const std::vector<Vec3d>& x = run.observe().state.positions;
  for (const Bond& bond : gas.topology.value().bonds)
    EXPECT_NEAR(length(x[bond.atom[0]] - x[bond.atom[1]]), bond.length, 1e-8);
}

TEST_P(Dynamics, AProteinKeepsItsEnergy) {
  Simulation run(device(), *villin(), {.thermostat = Thermostat::none, .timestep_fs = 1});
  std::vector<double> total;
  std::vector<double> kinetic;
  run.advance(200);
  for (int sample = 0; sample < 40; ++sample) {
    run.advance(20);
    total.push_back(run.observe().observation.total());
    kinetic.push_back(run.observe().observation.kinetic);
  }
  EXPECT_LT(spread(total), 0.03 * spread(kinetic));  // the usual bar for a sound integrator is 0.05
}

TEST_P(Dynamics, ASeedGivesOneRunHoweverItIsWatched) {
  const auto end_of = [&](std::uint64_t seed, std::initializer_list<Index> batches) {
    Simulation run(device(), *villin(), {.seed = seed});
    for (const Index steps : batches) {
      run.advance(steps);
      run.observe();
    }
    return run.observe().state.positions;
  };
  EXPECT_EQ(end_of(5, {50}), end_of(5, {1, 17, 32}));
  EXPECT_NE(end_of(5, {50}), end_of(6, {50}));
}

TEST_P(Dynamics, FollowsTheSamePathAsOneCpuThread) {
  CpuDevice one_thread(1);
  Simulation here(device(), *villin(), {});
  Simulation there(one_thread, *villin(), {});
  here.advance(40);
  there.advance(40);
  const std::vector<Vec3d> expected = there.observe().state.positions;
  const std::vector<Vec3d> got = here.observe().state.positions;
  for (std::size_t i = 0; i < got.size(); ++i) ASSERT_LT(length(got[i] - expected[i]), 1e-3) << i;
}

TEST_P(Dynamics, ABlowUpSaysWhyAndKeepsTheLastGoodFrame) {
  Simulation run(device(), *villin(), {.timestep_fs = 8});
  run.advance(1);
  const Snapshot good = run.observe();
  EXPECT_REFUSAL(run.advance(500), "the run blew up at step");
  EXPECT_EQ(run.observe().state.positions, good.state.positions);
  EXPECT_EQ(run.observe().observation.step, 1);
}

TEST_P(Dynamics, MinimisingCuresAClash) {
  Structure clash = *villin();
  clash.positions[6] = clash.positions[21] + Vec3d{0.2, 0.2, 0.1};
  EXPECT_REFUSAL(Simulation(device(), clash, {}).advance(100), "blew up");
  Simulation run(device(), clash, {});
  run.minimise(400, [](double) { return true; });
  EXPECT_LT(run.observe().observation.potential, evaluate_forces(device(), *villin(), {}).energy.total() + 100);
  EXPECT_NO_THROW(run.advance(100));
}

TEST_P(Dynamics, VelocitiesComeFromTheFileIfItHasThem) {
  Structure atom = toy({{1, 2, 3}}, {10}, {});
  atom.velocities = {{3, 0, 4}};
  Simulation run(device(), atom, {.solvent = Solvent::vacuum, .thermostat = Thermostat::none});
  run.advance(500);
  EXPECT_LT(length(run.observe().state.positions[0] - Vec3d{3, 0, 4}), 1e-9);
  EXPECT_NEAR(run.observe().observation.kinetic, 0.5 * 10e-3 * 500 * 500 / 4184, 1e-9);
}

TEST_P(Dynamics, ChainedRunsDiffuseInsteadOfRepeatingTheirNoise) {
  Structure atom = toy({{}}, {10}, {});
  atom.velocities = {{1, 0, 0}};
  Vec3d travelled;
  double path = 0;
  for (int segment = 0; segment < 100; ++segment) {
    Simulation run(device(), atom, {.solvent = Solvent::vacuum, .friction = 100});
    run.advance(48);
    const Snapshot& end = run.observe();
    travelled += end.state.positions[0];
    path += length(end.state.positions[0]);
    atom.velocities = end.velocities;
  }
  EXPECT_LT(length(travelled), 0.4 * path);  // a random walk gives 0.1, and repeated noise 1
}

TEST(Noise, PhiloxGivesItsPublishedAnswers) {
  EXPECT_THAT(philox({}, 0).word, testing::ElementsAre(0x6627e8d5, 0xe169c58d, 0xbc57ac4c, 0x9b00dbd8));
  EXPECT_THAT(philox({{~0U, ~0U, ~0U, ~0U}}, ~0ULL).word,
              testing::ElementsAre(0x408f276d, 0x41c83b0e, 0xa20bc7c6, 0x6d5451fd));
}

}  // namespace
}  // namespace molvolt
