// The Poisson–Boltzmann solver. Unless a test says otherwise, its tolerance is the error of a 0.5 Å grid.
#include <random>

#include "compute/device/cpu_device.hpp"
#include "compute/field/accuracy.hpp"
#include "compute/field/field.hpp"
#include "tests/compute/pb_references.hpp"
#include "tests/support.hpp"

namespace molvolt {
namespace {

using reference::kThermal;

struct Ball {
  Vec3d centre;
  double radius, charge = 0;
};

Structure structure_of(const std::vector<Ball>& balls) {
  Structure structure{.source = "balls", .residues = {{.name = "UNK"}}};
  for (const Ball& ball : balls) {
    structure.atoms.push_back({.charge = ball.charge, .radius = ball.radius});
    structure.positions.push_back(ball.centre);
  }
  return structure;
}

// A cube about the origin, whose points miss that by a little.
FieldTask pb_task(double half_width, double salt = 0.15, double spacing = 0.5) {
  const Index points = std::lround(2 * half_width / spacing) + 1;
  return {{{points, points, points}, Vec3d{0.11, 0.17, -0.07} - Vec3d{1, 1, 1} * half_width, Vec3d{1, 1, 1} * spacing},
          {.model = Model::pb, .salt_molar = salt}};
}

double misfit_between(const std::vector<float>& values, const std::vector<float>& expected) {
  Misfit misfit;
  for (std::size_t n = 0; n < values.size(); ++n) misfit.add_point(values[n], expected[n]);
  return misfit.relative().value();
}

class PoissonBoltzmann : public OnEachDevice {
 protected:
  // The atoms keep their coordinates.
  Field& field_with(Structure structure) {
    field_.reset();
    structure_ = std::move(structure);
    field_ = std::make_unique<Field>(device(), structure_, charges_from({}, structure_, structure_.positions));
    field_->charges().origin = {};
    return *field_;
  }
  Field& field_of(const std::vector<Ball>& balls) { return field_with(structure_of(balls)); }

  Field& villin_field() {
    Structure structure = *villin();
    const Vec3d centre = centre_of(structure);
    for (Vec3d& position : structure.positions) position = position - centre;
    return field_with(std::move(structure));
  }

  double potential_at(const FieldTask& task, const Vec3d& point) {
    return field_->read(task, {&point, 1})[0].potential / kThermal;
  }

  double sliced_at(FieldTask task, Sliced quantity, const Vec3d& point) {
    task.sliced = quantity;
    field_->solve(task);
    const auto place = ((point - task.grid.origin) * (1 / task.grid.spacing.x) + Vec3d{0.5, 0.5, 0.5}).as<Index>();
    return field_->sliced()->download()[task.grid.offset(place.x, place.y, place.z)];
  }

  void TearDown() override { field_.reset(); }

  Structure structure_;
  std::unique_ptr<Field> field_;
};
ON_EACH_DEVICE(PoissonBoltzmann);

TEST_P(PoissonBoltzmann, GivesKirkwoodsSphereAtEveryDistance) {
  for (const double salt : {0.0, 0.15}) {
    const reference::KirkwoodSphere sphere{5, 2.5, salt};
    Field& field = field_of({{{}, 5}, {{0, 0, 2.5}, 0, 1}});
    const FieldTask task = pb_task(12, salt);
    EXPECT_NEAR(field.solvation(task).value().total() / sphere.solvation(), 1, 0.003);

    field.solve(task);
    const std::vector<float> values = field.map().download();
    std::array<Misfit, 2> misfits;  // outside and inside
    for (Index at = 0; at < task.grid.points(); at += 211) {
      const Vec3d point = task.grid.point(at);
      misfits[length(point) < 5].add_point(values[at], kThermal * sphere.potential(point));
    }
    EXPECT_LT(misfits[0].relative(), 0.02);
    EXPECT_LT(misfits[1].relative(), 0.003);

    for (const double r : {1.0, 4.0, 5.6, 9.0, 20.0, 45.0, 100.0}) {
      const Vec3d direction{0.48, -0.6, 0.64}, point = direction * r;
      const Reading reading = field.read(task, {&point, 1})[0];
      const double slope = (sphere.potential(direction * (r + 1e-4)) - sphere.potential(direction * (r - 1e-4))) / 2e-4;
      EXPECT_NEAR(reading.potential / kThermal / sphere.potential(point), 1, 0.015) << r << " Å, salt " << salt;
      EXPECT_NEAR(dot(reading.field, direction) / kThermal / -slope, 1, 0.04) << r << " Å, salt " << salt;
    }
  }
}

TEST_P(PoissonBoltzmann, GivesTheRadialSolutionInMixedSalts) {
  const reference::Ions magnesium{{2, 0.02}, {1, 0.05}, {-1, 0.09}};
  for (const double charge : {-8.0, 8.0}) {
    const reference::NonlinearSphere sphere{4, charge, magnesium};
    Field& field = field_of({{{}, 4, charge}});
    FieldTask task = pb_task(8);
    task.potential.pb.ions = {{2, 0.02}, {1, 0.05}, {-1, 0.09}};
    const double linear = field.solvation(task).value().total();
    const double exact_linear = charge * charge * reference::KirkwoodSphere{4, 0, 0.11}.solvation();
    EXPECT_NEAR(linear / exact_linear, 1, 0.002);

    task.potential.pb.nonlinear = true;
    EXPECT_NEAR((field.solvation(task).value().total() - linear) / (sphere.solvation() - exact_linear), 1, 0.04)
        << charge;
    field.solve(task);
    for (const double r : {6.5, 9.0, 15.0, 40.0})
      EXPECT_NEAR(potential_at(task, {r, 0, 0}) / sphere.potential(r), 1, 0.02) << r << " Å, charge " << charge;
  }
}

TEST_P(PoissonBoltzmann, NewtonsStepsConvergeAtAHundredKt) {
  const reference::NonlinearSphere sphere{6, -150, {{2, 0.01}, {-1, 0.02}}};
  Field& field = field_of({{{}, 6, -150}});
  FieldTask task = pb_task(10);
  task.potential.pb = {.nonlinear = true, .ions = {{2, 0.01}, {-1, 0.02}}};
  field.solve(task);
  EXPECT_LT(field.report().pb.value().newton_steps, 20);
  EXPECT_NEAR(potential_at(task, {14, 0, 0}) / sphere.potential(14), 1, 0.05);  // the ions' layer is 0.1 Å thin
}

TEST_P(PoissonBoltzmann, GivesTheSlabsOneDimensionalSolution) {
  EXPECT_NEAR((reference::ChargeInSlab{20, 2, 0}.solvation()), -332.0637 / 2 / 20 * std::log(2 * 78.5 / 80.5), 1e-3);
  for (const double salt : {0.0, 0.15}) {
    const reference::ChargeInSlab slab{20.3, 2, salt};
    Field& field = field_of({{{1, 2, 3}, 7, 1}});  // of the slab's own dielectric, so its size does not matter
    FieldTask task = pb_task(16, salt);
    task.potential.pb.membrane = {20.3, 3, 2};
    EXPECT_NEAR(field.solvation(task).value().total() / slab.solvation(), 1, 0.01) << salt;
    for (const double z : {12.0, 16.0})
      EXPECT_NEAR(potential_at(task, {1, 2, 3 - z}) / slab.potential(z), 1, 0.02) << z << " Å, salt " << salt;
  }
}

TEST_P(PoissonBoltzmann, LeavesAChannelsPoreAsSaltWater) {
  std::vector<Ball> barrel;
  for (int ring = -4; ring <= 4; ++ring)
    for (int n = 0; n < 20; ++n)
      barrel.push_back({{8 * std::cos(0.3142 * n), 8 * std::sin(0.3142 * n), 2.0 * ring}, 2, -0.01});
  field_of(barrel);
  FieldTask task = pb_task(16, 0.15, 1);
  task.potential.pb.membrane = {14, 0, 5};
  EXPECT_NEAR(sliced_at(task, Sliced::dielectric, {0, 0, 0}), 78.5, 1e-3);
  EXPECT_NEAR(sliced_at(task, Sliced::dielectric, {8, 0, 0}), 2, 1e-3);
  EXPECT_NEAR(sliced_at(task, Sliced::dielectric, {14, 0, 0}), 5, 1e-3);
  EXPECT_NEAR(sliced_at(task, Sliced::dielectric, {14, 0, 9}), 78.5, 1e-3);
  EXPECT_GT(sliced_at(task, Sliced::ions, {0, 0, 0}), 0.1);
  EXPECT_EQ(sliced_at(task, Sliced::ions, {14, 0, 0}), 0);
}

TEST_P(PoissonBoltzmann, AClosedCavityIsWaterWithoutSaltUnlessFilled) {
  std::vector<Ball> shell;
  for (int n = 0; n < 200; ++n) {
    const double z = (n - 99.5) / 100, around = std::sqrt(1 - z * z);
    shell.push_back({Vec3d{around * std::cos(2.39996 * n), around * std::sin(2.39996 * n), z} * 7.0, 2, 0.01});
  }
  field_of(shell);
  FieldTask task = pb_task(13, 0.15, 1);
  EXPECT_NEAR(sliced_at(task, Sliced::dielectric, {}), 78.5, 1e-3);
  EXPECT_EQ(sliced_at(task, Sliced::ions, {}), 0);
  EXPECT_LT(sliced_at(task, Sliced::ions, {12, 0, 0}), 0);
  // A charged shell has no field within it, whatever lies there.
  const double hollow = potential_at(task, {1, 0, 0});
  task.potential.pb.fills_cavities = true;
  EXPECT_NEAR(sliced_at(task, Sliced::dielectric, {}), 2, 1e-3);
  EXPECT_NEAR(potential_at(task, {1, 0, 0}) / hollow, 1, 0.02);
}

// The probe rolls round the axis of two spheres, so the molecule's waist is that circle's radius less the probe's.
TEST_P(PoissonBoltzmann, TheSurfaceHasTheWaistOfTwoSpheres) {
  const Vec3d axis{0.6, 0, 0.8};
  const double waist = std::sqrt(3.4 * 3.4 - 2.2 * 2.2) - 1.4;
  Field& field = field_of({{axis * 2.2, 2, 1}, {axis * -2.2, 2}});
  FieldTask task = pb_task(5);
  task.grid = {{1, 400, 1}, {}, {0.5, 0.01, 0.5}};
  EXPECT_NEAR(sliced_at(task, Sliced::dielectric, {}), 2, 1e-3);
  const std::vector<float> dielectrics = field.sliced()->download();
  EXPECT_NEAR(static_cast<double>(std::ranges::count_if(dielectrics, [](float value) { return value < 3; })) * 0.01,
              waist, 0.011);
  task.probe_radius = 0;
  EXPECT_NEAR(sliced_at(task, Sliced::dielectric, {}), 78.5, 1e-3);
}

TEST_P(PoissonBoltzmann, MovingTheMoleculeOnTheGridHardlyChangesItsEnergy) {
  Field& field = villin_field();
  std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed)
  std::uniform_real_distribution<double> shift(0, 0.5);
  std::vector<double> energies;
  for (int n = 0; n < 6; ++n) {
    FieldTask task = pb_task(24);
    task.grid.origin += Vec3d{shift(random), shift(random), shift(random)};
    energies.push_back(field.solvation(task).value().total());
  }
  const auto [low, high] = std::ranges::minmax(energies);
  EXPECT_LT((high - low) / -high, 0.003);
  EXPECT_GT(high, low);
}

TEST_P(PoissonBoltzmann, ThePaddingAndFocusingHardlyChangeASite) {
  Field& field = villin_field();
  const Vec3d site{12.11, 8.17, 1.93};
  const auto potential_with = [&](const FieldTask& task) {
    field.solve(task);
    return potential_at(task, site);
  };
  const double whole = potential_with(pb_task(22));
  EXPECT_NEAR(potential_with(pb_task(40)) / whole, 1, 1e-3);
  FieldTask focused = pb_task(3, 0.15, 0.25);
  focused.grid.origin += site;
  EXPECT_NEAR(potential_with(focused) / whole, 1, 0.03);
  EXPECT_EQ(field.report().pb.value().spacing, 0.25);
  EXPECT_NEAR(field.report().pb.value().coarse_spacing, 0.5, 1e-3);
}

TEST_P(PoissonBoltzmann, ASolveFromTheLastIsShorterAndTheSame) {
  Field& field = villin_field();
  const FieldTask task = pb_task(22, 0.15, 0.75);
  field.solve(task, {.follows_last = true});
  const int cold = field.report().iterations;
  std::vector<PointCharge> atoms = field.charges().download();
  for (std::size_t i = 0; i < atoms.size(); ++i) atoms[i].x += 0.02F * std::sin(static_cast<float>(i));
  field.charges().upload(atoms);
  field.solve(task, {.follows_last = true});
  EXPECT_LT(field.report().iterations, cold);
  const double warm = potential_at(task, {12, 8, 2});
  field.solve(task);
  EXPECT_NEAR(warm / potential_at(task, {12, 8, 2}), 1, 2e-3);  // its far field lies a little differently
}

TEST_P(PoissonBoltzmann, LaunchSettingsChangeNoResultAndRunsGiveTheSameBits) {
  Field& field = villin_field();
  FieldTask task = pb_task(20, 0.15, 1);
  field.solve(task);
  const std::vector<float> first = field.map().download();
  field.solve(task);
  EXPECT_EQ(field.map().download(), first);

  CpuDevice three_threads(3);
  Field other(three_threads, structure_, field.charges().download());
  other.solve(task);
  EXPECT_LT(misfit_between(first, other.map().download()), 1e-4);
  for (int n = 0; n < kMostPbSweeps; ++n) {
    task.pb_launch = {kPbBlockSizes[n], n + 1};
    field.solve(task);
    EXPECT_LT(misfit_between(field.map().download(), first), 5e-4) << n;
  }
}

TEST_P(PoissonBoltzmann, NamesWhatItCannotSolve) {
  const FieldTask task = pb_task(8);
  EXPECT_REFUSAL(field_of({{{}, 0, 1}}).solve(task), "balls: no atom has a radius");
  EXPECT_REFUSAL(field_of({{{}, 2, 1}, {{5, 0, 0}, 0, 1}}).solve(task), "lies outside the molecule");
  EXPECT_REFUSAL(field_of({{{}, 0.01, 1}}).solvation(task), "too small for the grid");
  EXPECT_REFUSAL(field_of({{{}, 2, 1}, {{9e4, 9e4, 9e4}, 2, 1}}).solve(task), "does not fit");
  std::vector<Ball> heap;
  heap.reserve(9000);
  for (int n = 0; n < 9000; ++n) heap.push_back({{1e-4 * n, 0, 0}, 2, 1});
  EXPECT_REFUSAL(field_of(heap).solve(task), "lie on each other");
  EXPECT_FALSE(field_of({{{}, 2, 1}}).solve(task, {[](double) { return false; }}));
}

class SmallDevice : public CpuDevice {
 public:
  SmallDevice() : CpuDevice(2) {}
  Index free_bytes() const override { return 24 << 20; }
};

TEST(PoissonBoltzmannInBlocks, GivesTheMapAndTheEnergyOfOneGrid) {
  SmallDevice small;
  CpuDevice large(2);
  Field in_blocks(small, *villin(), centred_charges(*villin())), whole(large, *villin(), centred_charges(*villin()));
  const FieldTask task = pb_task(20);
  in_blocks.solve(task);
  whole.solve(task);
  EXPECT_GT(in_blocks.report().pb.value().blocks, 1);
  EXPECT_LT(in_blocks.report().pb.value().bytes, 24 << 20);
  EXPECT_LT(misfit_between(in_blocks.map().download(), whole.map().download()), 0.003);
  const std::vector<Vec3d> points{{12, 8, 2}, {-12, -9, -8}, {0, 0, 0}};
  const std::vector<Reading> readings = in_blocks.read(task, points), expected = whole.read(task, points);
  for (std::size_t n = 0; n < points.size(); ++n) EXPECT_NEAR(readings[n].potential, expected[n].potential, 0.03);
  EXPECT_NEAR(in_blocks.solvation(task).value().total() / whole.solvation(task).value().total(), 1, 0.003);
}

}  // namespace
}  // namespace molvolt
