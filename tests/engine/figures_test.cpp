// The figures that the panels show, against values worked by hand.
#include "compute/bench/results.hpp"
#include "engine/output/tables.hpp"
#include "tests/support.hpp"

namespace molvolt {
namespace {

TEST(Figures, TwoOppositeChargesOneAngstromApartMakeFourPointEightDebye) {
  const CentredDipole dipole =
      centred_dipole(std::array{PointCharge{3, 0, 0, 1}, PointCharge{2, 0, 0, -1}, PointCharge{9, 9, 9, 0}}).value();
  EXPECT_EQ(dipole.centre, (Vec3d{2.5, 0, 0}));
  EXPECT_NEAR(dipole.debye, 4.8032, 1e-4);
}

TEST(Figures, AKernelsPowerAndPriceAreWorkedByHand) {
  const lab::Result result{.evaluations = 4e9 / lab::kFlopsPerEvaluation};
  const lab::Rung rung{.backend = "cuda", .seconds = 0.5, .joules = 100};
  const lab::Efficiency found = efficiency_of(result, rung, 1, 1000);
  EXPECT_DOUBLE_EQ(found.gflops, 8);
  EXPECT_DOUBLE_EQ(found.watts.value(), 200);
  EXPECT_DOUBLE_EQ(found.gflops_per_watt.value(), 0.04);
  EXPECT_DOUBLE_EQ(found.gflops_per_dollar.value(), 0.008);
  EXPECT_DOUBLE_EQ(lab::throughput_of(6e12, 2, 2e12).share_of_ceiling, 1.5);
}

}  // namespace

}  // namespace molvolt
