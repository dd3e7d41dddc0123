#include <cmath>

#include "compute/bench/bench.hpp"
#include "compute/bench/standalone_sum.hpp"
#include "compute/physics/splitting.hpp"
#include "engine/pipeline/render_data_maker.hpp"
#include "tests/support.hpp"

namespace molvolt {
namespace {

constexpr Grid kOverVillin{{35, 29, 41}, {-13.3, -9.1, -12.2}, {0.8, 0.7, 0.6}};

class Multilevel : public OnEachDevice {
 protected:
  SumTask task_for(const Grid& grid, Model model, MethodSettings method = {Method::multilevel}) {
    return {grid, pair_potential_for({.model = model}).value(), with_defaults(device().fastest_kernel()), method};
  }

  // With no check of its own, so that a fault cannot hide behind the direct sum.
  std::vector<float> unchecked(const std::vector<PointCharge>& charges, const SumTask& task, int grade,
                               Index planes = 0) {
    StandaloneSum sum(device(), charges);
    sum.map.upload(task.grid, std::vector<float>(task.grid.points(), NAN));
    const Index all = task.grid.shape.x;
    if (planes == 0) planes = all;
    for (Index first = 0; first < all; first += planes)
      sum.solver.sum_slab(sum.charges, task, {grade}, first, std::min(planes, all - first),
                          sum.map.make_room(task.grid) + task.grid.offset(first, 0, 0));
    return sum.map.download();
  }

  static double error_on(const std::vector<float>& values, const std::vector<PointCharge>& charges,
                         const SumTask& task) {
    double error = 0;
    double size = 0;
    for (Index at = 0; at < task.grid.points(); at += 1 + task.grid.points() / 1500) {
      const Vec3d point = task.grid.point(at);
      if (std::ranges::any_of(charges,
                              [&](const PointCharge& a) { return length(point - a.position().as<double>()) < 1; }))
        continue;
      const double exact = plain_potential(charges, point, model_with(task.potential.law));
      error += std::pow(values[at] - exact, 2);
      size += exact * exact;
    }
    return std::ranges::all_of(values, [](float value) { return std::isfinite(value); }) ? std::sqrt(error / size)
                                                                                         : INFINITY;
  }

  const std::vector<PointCharge> protein_ = centred_charges(*villin());
};
ON_EACH_DEVICE(Multilevel);

TEST_P(Multilevel, EachGradeKeepsItsErrorInEachModel) {
  for (const ModelInfo& model : pair_models()) {
    const SumTask task = task_for(kOverVillin, model.value);
    for (int grade = 0; grade < std::ssize(kGrades); ++grade)
      EXPECT_LT(error_on(unchecked(protein_, task, grade), protein_, task), kGrades[grade].error)
          << model.name << grade;
  }
}

TEST_P(Multilevel, TakesGridsOfAnyShapeAndPlace) {
  for (const Grid& grid : std::initializer_list<Grid>{{{1, 1, 1}, {20, 3, 4}, {1, 1, 1}},
                                                      {{1, 1, 300}, {1, 2, -70}, {0.5, 0.5, 0.5}},
                                                      {{300, 1, 1}, {-70, 1, 2}, {0.5, 0.5, 0.5}},
                                                      {{1, 50, 37}, {0, -12, -9}, {0.5, 0.5, 0.5}},
                                                      {{19, 19, 19}, {2, 2, 2}, {0.1, 0.1, 0.1}},
                                                      {{21, 22, 23}, {-200, -200, -200}, {20, 20, 20}},
                                                      {{9, 9, 9}, {900, -3000, 40}, {1, 1, 1}}}) {
    for (const Model model : {Model::vacuum, Model::distance}) {
      const SumTask task = task_for(grid, model);
      EXPECT_LT(error_on(unchecked(protein_, task, 1), protein_, task), 2e-4) << grid.origin.x << info(model).name;
    }
  }
}

TEST_P(Multilevel, TakesAtomsThatLieFarApart) {
  std::vector<PointCharge> charges = protein_;
  charges.push_back({9e5F, -9e5F, 9e5F, 1000});
  const SumTask task = task_for(kOverVillin, Model::vacuum);
  EXPECT_LT(error_on(unchecked(charges, task, 1), charges, task), 2e-4);
}

TEST_P(Multilevel, ALoneChargeGivesCoulombsLawAndAPointOnItIsFinite) {
  const std::vector<float> values =
      unchecked({{0, 0, 0, 2}, {1e5F, 0, 0, 0}}, task_for({{81, 9, 9}, {0, 0, 0}, {0.5, 0.5, 0.5}}, Model::vacuum), 2);
  EXPECT_NEAR(values[0], 2 * 332.0637133 / 1e-4, 1e3);
  for (Index i = 1; i < 81; ++i) EXPECT_NEAR(values[i * 81] * 0.5 * static_cast<double>(i) / 332.0637133, 2, 1e-4) << i;
}

TEST_P(Multilevel, NoChargeGivesZero) {
  EXPECT_THAT(unchecked({{1, 2, 3, 0}}, task_for(kOverVillin, Model::debye), 1), testing::Each(0));
}

TEST_P(Multilevel, SlabsAndRepeatsGiveTheSameBits) {
  const SumTask task = task_for(kOverVillin, Model::distance);
  EXPECT_TRUE(unchecked(protein_, task, 1) == unchecked(protein_, task, 1, kSlabPlanes));
}

TEST_P(Multilevel, TheAccuracyBindsWhereSaltLeavesAlmostNothing) {
  const SumTask task = task_for({{12, 12, 12}, {150, 0, 0}, {1, 1, 1}}, Model::debye);
  ASSERT_GT(error_on(unchecked(protein_, task, 1), protein_, task), 2e-4);
  StandaloneSum sum(device(), protein_);
  sum.sum_at_once(task);
  EXPECT_LT(error_on(sum.map.download(), protein_, task), 2e-4);
}

TEST_P(Multilevel, ReportsTheErrorThatItHas) {
  const SumTask task = task_for(kOverVillin, Model::distance, {Method::multilevel, 5e-3});
  StandaloneSum sum(device(), protein_);
  const SolveReport report = sum.solver.sum(sum.charges, task, sum.map, {.piece_seconds = 0}).value();
  EXPECT_EQ(report.method, Method::multilevel);
  EXPECT_NEAR(report.error.value_or(0) / error_on(sum.map.download(), protein_, task), 1, 0.3);
}

TEST_P(Multilevel, FollowsChargesThatMove) {
  const SumTask task = task_for(kOverVillin, Model::vacuum);
  StandaloneSum sum(device(), protein_);
  sum.sum_at_once(task);
  std::vector<PointCharge> moved = protein_;
  for (PointCharge& atom : moved) atom.x = 3 * atom.x + 10;
  sum.charges.upload(moved);
  sum.sum_at_once(task);
  EXPECT_LT(error_on(sum.map.download(), moved, task), 2e-4);
}

TEST_P(Multilevel, AutoTakesItForManyAtomsOnly) {
  const Grid grid{{200, 200, 200}, {}, {0.5, 0.5, 0.5}};
  const auto choice = [&](Index atoms, double accuracy) {
    return MultilevelSolver(device())
        .plan_for(ChargeSet(device(), random_charges(atoms, grid)),
                  task_for(grid, Model::vacuum, {Method::automatic, accuracy}))
        .method();
  };
  EXPECT_EQ(choice(20, 2e-4), Method::direct);
  EXPECT_EQ(choice(50'000, 2e-4), Method::multilevel);
  EXPECT_EQ(choice(50'000, 1e-7), Method::direct);
}

TEST_P(Multilevel, ColoursTheSurfaceOfManyAtomsAsTheDirectSumDoes) {
  std::vector<PointCharge> charges;
  for (int copy = 0; copy < 100; ++copy)
    for (PointCharge atom : protein_)
      charges.push_back(point_charge(
          atom.position().as<double>() + Vec3<int>{copy % 5, copy / 5 % 5, copy / 25}.as<double>() * 40, atom.charge));
  DeviceArray<PointCharge> on_device(device());
  SurfaceMaker surface(device());
  surface.shape(*villin(), std::make_shared<const std::vector<PointCharge>>(protein_), nullptr, {.spacing = 1});
  surface.colour({on_device.upload(charges), charges.size()}, pair_potential_for({}).value(), {Method::automatic});
  const std::vector<SurfaceVertex> vertices = surface.vertices().download();
  double error = 0;
  double size = 0;
  for (std::size_t n = 0; n < vertices.size(); n += 37) {
    const double exact = plain_potential(charges, vertices[n].outside(1.4F).as<double>(), Model::distance);
    error += std::pow(vertices[n].potential - exact, 2);
    size += exact * exact;
  }
  EXPECT_LT(std::sqrt(error / size), 2e-4);
}

// In vacuum the isosurface of a unit charge at k/10 is a sphere of 10 Å.
TEST_P(Multilevel, ARoughMeshHasFewerTrianglesInTheSamePlace) {
  const auto ion = std::make_shared<const Structure>(Structure{.atoms = {{.charge = 1}}, .positions = {{}}});
  RenderDataMaker maker(device(), ion);
  const FieldTask task{{{101, 101, 101}, {-12.5, -12.5, -12.5}, {0.25, 0.25, 0.25}},
                       {.model = Model::vacuum},
                       with_defaults(device().fastest_kernel())};
  maker.field().solve(task);
  const AnalysisRequest analysis{.levels = IsoLevels{-33.2F, 33.206371F}, .rough_triangles = 5000};
  RenderData frame = maker.plan(analysis.levels);
  maker.add_details(frame, analysis, task, {});
  EXPECT_THAT(frame.rough.value_or(MeshSize{}).triangles, testing::AllOf(testing::Gt(1500), testing::Le(5000)));
  for (const MeshVertex& vertex : read_part<MeshVertex>(frame, maker.keep(frame), kRoughVerticesPart))
    ASSERT_NEAR(length(vertex.position), 10, 0.05);
}

}  // namespace
}  // namespace molvolt
