#include "compute/core/grid.hpp"

#include "tests/support.hpp"

namespace molvolt {
namespace {

const Box kMolecule{{0, 0, 0}, {10, 20, 30.2}};

GridBudget budget(double points) { return {points, 1e6, "the test"}; }

TEST(Grid, CoversTheMoleculeAndItsPadding) {
  const Grid grid = plan_grid({}, kMolecule, budget(1e9));
  EXPECT_EQ(grid.shape, (Vec3<Index>{61, 81, 102}));
  EXPECT_EQ(grid.origin.x, -10);
  EXPECT_NEAR(grid.origin.z + grid.last_point().z, 30.2, 1e-12);
}

TEST(Grid, AShapeIsCentredUnlessAnOriginIsGiven) {
  GridSettings settings{.spacing = 2, .shape = {{3, 4, 1}}};
  EXPECT_EQ(plan_grid(settings, kMolecule, budget(1e9)).origin, (Vec3d{3, 7, 15.1}));
  settings.origin = {1, 2, 3};
  EXPECT_EQ(plan_grid(settings, kMolecule, budget(1e9)).last_point(), (Vec3d{5, 8, 3}));
}

TEST(Grid, ARefusalNamesTheFirstRoundSpacingThatFits) {
  EXPECT_REFUSAL(plan_grid({.spacing = 0.001}, kMolecule, budget(1e6)), "a spacing of 0.4 Å would fit");
  EXPECT_NO_THROW(plan_grid({.spacing = 0.4}, kMolecule, budget(1e6)));
  EXPECT_REFUSAL(plan_grid({.spacing = 0.39}, kMolecule, budget(1e6)), "too large for the test");
}

TEST(Grid, AShapeWhoseProductOverflowsIsRefused) {
  constexpr Index kEdge = Index{1} << 22;
  EXPECT_REFUSAL(plan_grid({.shape = {{kEdge, kEdge, kEdge}}}, kMolecule, {1e12, 1e12, "the test"}), "too large");
}

TEST(Grid, ACoarseGridFillsTheSameBox) {
  const Grid grid = plan_grid({}, kMolecule, budget(1e9));
  const Grid coarse = coarsened(grid, 3.3);
  EXPECT_EQ(coarse.shape, (Vec3<Index>{20, 26, 32}));
  EXPECT_LT(length(coarse.last_point() - grid.last_point()), 1e-9);
}

}  // namespace
}  // namespace molvolt
