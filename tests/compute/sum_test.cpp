#include <cmath>

#include "compute/bench/bench.hpp"
#include "compute/field/accuracy.hpp"
#include "render/gl_sum/gl_sum.hpp"
#include "tests/support.hpp"

namespace molvolt {
namespace {

// Single precision gives about 1e-6 on these jobs; the product promises 2e-5.
constexpr double kTolerance = 5e-6;

Grid grid_of(Index nx, Index ny, Index nz) { return {{nx, ny, nz}, {-3.3, -4.1, -5.2}, {0.7, 0.6, 0.5}}; }

std::vector<PointCharge> cloud(Index count) {
  return random_charges(count, {{2, 2, 2}, {-15, -15, -15}, {30, 30, 30}});
}

std::vector<double> plain_sum(const std::vector<PointCharge>& charges, const Grid& grid, Model model) {
  std::vector<double> values(grid.points());
  for (Index at = 0; at < grid.points(); ++at) values[at] = plain_potential(charges, grid.point(at), model);
  return values;
}

class Sum : public OnEachDevice {
 protected:
  // With the CPU's come OpenGL's, where there is a driver.
  void SetUp() override {
    OnEachDevice::SetUp();
    if (IsSkipped()) return;
    add_gl_kernels(devices(), false);
    for (const KernelVariant* kernel : devices().ladder())
      if ((kernel->backend == Backend::cuda) == (GetParam() == Backend::cuda) &&
          !with_defaults(*kernel).obstacle(PairLaw::vacuum))
        kernels_.push_back(*kernel);
  }

  std::vector<KernelVariant> kernels_;

  // The map starts out full of other values, so that a point left unwritten shows.
  std::vector<float> compute(const std::vector<PointCharge>& charges, const Grid& grid, Model model,
                             const KernelChoice& kernel) {
    StandaloneSum sum(device(), charges);
    sum.sum_at_once({grid, {.prefactor = NAN}, with_defaults(device().fastest_kernel())});
    sum.sum_at_once({grid, pair_potential_for({.model = model}).value(), kernel});
    return sum.map.download();
  }

  // Rounding a grid point's place to a float matters very near an atom, so those points must only be finite.
  static double error_of(const std::vector<float>& got, const std::vector<double>& exact,
                         const std::vector<PointCharge>& charges, const Grid& grid) {
    double error = 0;
    double size = 0;
    for (Index at = 0; at < grid.points(); ++at) {
      if (!std::isfinite(got[at])) return INFINITY;
      if (std::ranges::any_of(
              charges, [&](const PointCharge& a) { return length(grid.point(at) - a.position().as<double>()) < 0.5; }))
        continue;
      error += (got[at] - exact[at]) * (got[at] - exact[at]);
      size += exact[at] * exact[at];
    }
    return error == 0 ? 0 : std::sqrt(error / size);
  }

  void expect_each_kernel_right(const std::vector<PointCharge>& charges, const Grid& grid) {
    for (const ModelInfo& model : pair_models()) {
      const std::vector<double> exact = plain_sum(charges, grid, model.value);
      for (const KernelVariant& kernel : kernels_) {
        EXPECT_LT(error_of(compute(charges, grid, model.value, with_defaults(kernel)), exact, charges, grid),
                  kTolerance)
            << kernel.name << ", " << model.name << ", " << charges.size() << " atoms, " << grid.points() << " points";
      }
    }
  }
};
ON_EACH_DEVICE(Sum);

TEST_P(Sum, OneChargeGivesTheTextbookValues) {
  // At 5 Å from -2 e, worked by hand. The Debye length at 0.15 mol/L is 7.855 Å.
  constexpr std::array kExpected{-132.82549, -6.6412743, -0.89526499};
  for (const KernelVariant& kernel : kernels_) {
    for (const ModelInfo& model : pair_models()) {
      const double expected = kExpected[static_cast<int>(model.value)];
      const float got =
          compute({{1, 1, 1, -2}}, {{1, 1, 1}, {4, 5, 1}, {1, 1, 1}}, model.value, with_defaults(kernel))[0];
      EXPECT_NEAR(got, expected, 2e-5 * -expected) << kernel.name << ", " << model.name;
    }
  }
}

TEST_P(Sum, TakesRaggedGridsAndAtomCounts) {
  for (const Grid& grid :
       {grid_of(1, 1, 70), grid_of(1, 67, 1), grid_of(35, 1, 1), grid_of(3, 5, 17), grid_of(19, 15, 33)})
    for (const Index atoms : {1, 3, 33, 130, 257}) expect_each_kernel_right(cloud(atoms), grid);
}

// On a card with 132 multiprocessors, the last planes of this grid are summed apart.
TEST_P(Sum, TakesAGridWithATail) {
  const std::vector<PointCharge> charges = cloud(5);
  const Grid grid = grid_of(134, 64, 64);
  EXPECT_LT(error_of(compute(charges, grid, Model::vacuum, with_defaults(device().fastest_kernel())),
                     plain_sum(charges, grid, Model::vacuum), charges, grid),
            kTolerance);
}

TEST_P(Sum, AddsUpSeveralBatchesOfAtoms) {
  expect_each_kernel_right(cloud(17001), {{3, 3, 21}, {16, 0, -5}, {1, 1, 1}});
}

TEST_P(Sum, TakesZeroTinyAndHugeCharges) {
  std::vector<PointCharge> charges = cloud(200);
  constexpr std::array kOdd{0.0F, -0.0F, 1e-30F, -1e-13F, 1e-11F, 1e-7F, -1e-4F, 900.0F, -20.0F};
  for (std::size_t n = 0; n < 60; ++n) charges[n < 30 ? n : 5 * n - 100].charge = kOdd[n % kOdd.size()];
  expect_each_kernel_right(charges, grid_of(4, 6, 35));
  for (PointCharge& charge : charges) charge.charge = 1e-6F;
  expect_each_kernel_right(charges, grid_of(4, 6, 35));
}

TEST_P(Sum, TakesAGridFarFromTheAtoms) {
  std::vector<PointCharge> charges = cloud(64);
  for (PointCharge& charge : charges) charge.charge = std::abs(charge.charge);
  for (const double far : {3e3, 9e5}) {
    const Grid grid{{2, 2, 32}, {far, far, -far}, {1, 1, 1}};
    for (const Model model : {Model::vacuum, Model::distance}) {
      const auto got = compute(charges, grid, model, with_defaults(device().fastest_kernel()));
      EXPECT_LT(error_of(got, plain_sum(charges, grid, model), charges, grid), kTolerance) << far;
    }
  }
}

TEST_P(Sum, APointOnAtomsIsSoftened) {
  const std::vector<PointCharge> charges(8, {0, 0, 0, 1});
  for (const KernelVariant& kernel : kernels_) {
    const Grid grid{{1, 1, 1}, {}, {1, 1, 1}};
    EXPECT_NEAR(compute(charges, grid, Model::vacuum, with_defaults(kernel))[0] / (8 * 332.0637133e4), 1, kTolerance);
    EXPECT_NEAR(compute(charges, grid, Model::distance, with_defaults(kernel))[0] / (2 * 332.0637133e8), 1, kTolerance);
  }
}

std::vector<KernelChoice> every_setting(const KernelVariant& kernel) {
  std::vector<KernelChoice> all{with_defaults(kernel)};
  for (const Tunable& tunable : kernel.tunables) {
    std::vector<KernelChoice> more;
    for (KernelChoice choice : all) {
      for (const int value : tunable.choices) {
        choice.launch.*tunable.field = value;
        more.push_back(choice);
      }
    }
    all = more;
  }
  return all;
}

TEST_P(Sum, EveryLaunchSettingIsRightOrSaysWhyItCannotRun) {
  const std::vector<PointCharge> charges = cloud(301);
  const Grid grid = grid_of(5, 7, 19);
  for (const ModelInfo& model : pair_models()) {
    const std::vector<double> exact = plain_sum(charges, grid, model.value);
    for (const KernelVariant& kernel : kernels_) {
      if (kernel.backend == Backend::cpu && !kernel.is_fastest) continue;  // the others share its code
      for (const KernelChoice& choice : every_setting(kernel)) {
        if (choice.obstacle(model.law.value())) {
          EXPECT_REFUSAL(configure(kernel, choice.launch, model.law.value()), "cannot run with");
        } else {
          EXPECT_LT(error_of(compute(charges, grid, model.value, choice), exact, charges, grid), kTolerance)
              << model.name << ", " << describe(choice);
        }
      }
    }
  }
}

TEST_P(Sum, PiecesGiveTheWholeMapAndCanBeGivenUp) {
  const std::vector<PointCharge> charges = cloud(20);
  const Grid grid = grid_of(5 * ceil_div(device().fastest_kernel().saturating_points, Index{64} * 50) + 1, 64, 50);
  const SumTask task{grid, pair_potential_for({}).value(), with_defaults(device().fastest_kernel())};
  StandaloneSum sum(device(), charges);
  std::vector<double> reports;
  const auto progress = [&](double done) {
    reports.push_back(done);
    return true;
  };
  EXPECT_TRUE(sum.solver.sum(sum.charges, task, sum.map, {progress, 0}));
  EXPECT_EQ(reports.size(), 4);
  EXPECT_TRUE(std::ranges::is_sorted(reports));
  EXPECT_LT(error_of(sum.map.download(), plain_sum(charges, grid, Model::distance), charges, grid), kTolerance);
  EXPECT_FALSE(sum.solver.sum(sum.charges, task, sum.map, {[](double) { return false; }, 0}));
}

TEST(SampledError, SeesAKnownError) {
  CpuDevice cpu(2);
  const std::vector<PointCharge> charges = cloud(50);
  const Grid grid = grid_of(20, 20, 20);
  std::vector<float> values;
  for (const double value : plain_sum(charges, grid, Model::vacuum))
    values.push_back(static_cast<float>(1.001 * value));
  EXPECT_NEAR(Verifier(cpu, charges, grid, {}).error_of(values.data()).value_or(0), 1e-3, 1e-6);
}

TEST(Units, MatchPublishedConversions) {
  const auto per_kcal = [](Unit unit) { return PotentialSettings{.unit = unit}.units_per_kcal(); };
  EXPECT_NEAR(per_kcal(Unit::millivolt) / per_kcal(Unit::kt_per_e), 25.693, 1e-3);  // kT/e at 25 °C
  EXPECT_NEAR(per_kcal(Unit::kj_per_mol_e) / per_kcal(Unit::kt_per_e), 2.479, 1e-3);
}

}  // namespace
}  // namespace molvolt
