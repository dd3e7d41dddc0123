#include "compute/analysis/probes.hpp"
#include "compute/io/points.hpp"
#include "tests/support.hpp"

namespace molvolt {
namespace {

using Probes = OnEachDevice;
ON_EACH_DEVICE(Probes);

std::vector<Reading> read(Device& device, const Structure& structure, std::vector<Vec3d> points, Model model) {
  for (Vec3d& point : points) point -= centre_of(structure);
  return Field(device, structure, centred_charges(structure)).read({.potential = {.model = model}}, points);
}

TEST_P(Probes, ALoneChargeGivesCoulombsLawAndNoFieldOnItself) {
  const Structure ion{.atoms = {{.charge = -2}}, .positions = {{100.1, 0.3, -7.7}}};
  const std::vector points{ion.positions[0] + Vec3d{3, 0, 4}, ion.positions[0]};
  const auto readings = read(device(), ion, points, Model::vacuum);
  EXPECT_NEAR(readings[0].potential, -2 * 332.0637133 / 5, 1e-6);
  EXPECT_LT(length(readings[0].field - Vec3d{3, 0, 4} * (-2 * 332.0637133 / 125)), 1e-6);
  EXPECT_EQ(readings[1].field, Vec3d{});
}

TEST_P(Probes, TheFieldIsMinusTheGradientInEachModel) {
  const double step = 1.0 / 128;
  const Vec3d at = centre_of(*villin()) + Vec3d{14, -3, 9};
  std::vector points{at};
  for (const Vec3d way : {Vec3d{step, 0, 0}, {0, step, 0}, {0, 0, step}})
    points.insert(points.end(), {at + way, at - way});
  for (const ModelInfo& model : pair_models()) {
    const auto readings = read(device(), *villin(), points, model.value);
    Vec3d slope;
    for (int axis = 0; axis < 3; ++axis)
      slope[axis] = (readings[1 + 2 * axis].potential - readings[2 + 2 * axis].potential) / (2 * step);
    EXPECT_LT(length(readings[0].field + slope), 1e-4 * length(slope)) << model.name;  // the differences' own error
  }
}

TEST(Points, MayBeTypedOrSavedInAnyUsualWay) {
  for (const char* text :
       {"1.5 -2 3\n4 5 6\n", "x,y,z\r\n1.5,-2,3\r\n4, 5, 6", "Probe points\n\n1,5;-2;3\n# more\n4\t5\t6 # last\n",
        "(1.5, -2, 3)\n\"4\",\"5\",\"6\"\n", "name Z Y X\nA 3 -2 1.5\nB 6 5 4\n"})
    EXPECT_THAT(read_points(scratch_file("points", text)), testing::ElementsAre(Vec3d{1.5, -2, 3}, Vec3d{4, 5, 6}))
        << text;
  EXPECT_REFUSAL(read_points(scratch_file("points", "1 2 3\n1 2\n")), "points:2: a point needs three numbers");
  for (const char* text : {"#REF!,2,3\n4,5,6\n", "1,2,(3)\n"})
    EXPECT_REFUSAL(read_points(scratch_file("points", text)), "points:1:");
  EXPECT_REFUSAL(read_points(scratch_file("points", "nan 2 3\n")), "points:1: x is");
  EXPECT_REFUSAL(read_points(scratch_file("points", "x y z\n")), "there are no points");
}

}  // namespace
}  // namespace molvolt
