#include <cstring>
#include <sstream>

#include "compute/analysis/probes.hpp"
#include "compute/io/file_set.hpp"
#include "compute/io/formats.hpp"
#include "tests/support.hpp"

namespace molvolt {
namespace {

Map read(const std::string& name, const std::string& bytes, std::optional<Unit> unit = Unit::kcal_per_mol_e) {
  Structure atoms;
  return read_map(scratch_file(name, bytes), unit, atoms);
}

double slope(const Vec3d& at) { return at.x + 10 * at.y + 100 * at.z; }

Map sloping_map() {
  Map map{.grid = {{3, 4, 7}, {-1.25, 2, 0.5}, {0.5, 0.75, 1}},
          .model = "debye (salt 0.1 mol/L)",
          .unit = Unit::kt_per_e,
          .temperature = 310};
  for (Index at = 0; at < map.grid.points(); ++at) map.values.push_back(static_cast<float>(slope(map.grid.point(at))));
  return map;
}

std::string written(const std::string& name) {
  std::ostringstream bytes;
  write_map(bytes, *format_of(name)->map_writer, sloping_map(), *villin(), [](double) { return true; });
  return bytes.str();
}

void expect_slope(const Map& map) {
  for (Index at = 0; at < map.grid.points(); ++at) ASSERT_NEAR(map.values[at], slope(map.grid.point(at)), 0.01) << at;
}

TEST(MapFiles, EachFormatKeepsTheGridTheValuesTheModelAndTheUnit) {
  for (const char* name : {"a.dx", "a.cube", "a.mrc"}) {
    const Map map = read(name, written(name), std::nullopt);
    EXPECT_EQ(map.grid.shape, sloping_map().grid.shape) << name;
    EXPECT_EQ(map.model, sloping_map().model) << name;
    EXPECT_EQ(map.temperature, 310) << name;
    expect_slope(map);
  }
}

TEST(MapFiles, AFileThatIsCutOffIsRefused) {
  EXPECT_REFUSAL(read("a.dx", written("a.dx").substr(0, 900)), "a.dx:");
  const std::string cube = written("a.cube");
  EXPECT_REFUSAL(read("a.cube", cube.substr(0, cube.size() - 13)), "the values end after 83 of 84");
  EXPECT_REFUSAL(read("a.cube", cube.substr(0, cube.size() - 5)), "in the middle of a number");
  EXPECT_REFUSAL(read("a.cube", cube + " 1.0\n"), "more than the 84 values");
  EXPECT_REFUSAL(read("a.mrc", written("a.mrc").substr(0, 1100)), "the file is cut off");
  EXPECT_REFUSAL(read("a.mrc", written("a.mrc").substr(0, 100)), "damaged or cut off");
}

constexpr const char* kTurnedDx = R"(object 1 class gridpositions counts 2 1 3
origin 0 0 0
delta 0 0 1
delta 1 0 0
delta 0 -1 0
object 3 class array type double rank 0 items 6 data follows
0 -10 -20 100
90
80)";

TEST(MapFiles, AxesMayComeInAnyOrderAndDirection) {
  const Map map = read("a.dx", kTurnedDx);
  EXPECT_EQ(map.grid, (Grid{{1, 3, 2}, {0, -2, 0}, {1, 1, 1}}));
  expect_slope(map);
  EXPECT_REFUSAL(read("a.dx", replaced(kTurnedDx, "delta 1 0 0", "delta 1 0.5 0")), "no skewed");
  EXPECT_REFUSAL(read("a.dx", replaced(kTurnedDx, "90", "nan")), "a.dx:8: a value is");
  EXPECT_REFUSAL(read("a.dx", replaced(kTurnedDx, "2 1 3", "20000 10000 30000")), "a map may have from 1 to");
}

TEST(MapFiles, ACcp4MapIsPlacedByItsStartsAlongItsOwnAxes) {
  std::string bytes = written("a.mrc");
  const auto set = [&](int word, std::array<std::int32_t, 3> values) {
    std::memcpy(&bytes[std::size_t{4} * (word - 1)], values.data(), 12);
  };
  set(50, {0, 0, 0});
  set(5, {4, -2, 10});
  set(17, {2, 3, 1});  // the 3 columns run along y, the 4 rows along z, and the 7 sections along x
  const Map map = read("a.ccp4", bytes, std::nullopt);
  EXPECT_EQ(map.grid, (Grid{{7, 3, 4}, {5, 3, -2}, {0.5, 0.75, 1}}));
  EXPECT_NEAR(map.values[map.grid.offset(6, 1, 2)], slope(sloping_map().grid.point(1, 2, 6)), 0.01);
}

TEST(MapFiles, ACubeIsInBohrUnlessItsCountsAreNegative) {
  const std::string cube = "\n\n-1 1.0 0 0\n2 1.0 0 0\n1 0 1.0 0\n1 0 0 1.0\n8 8.0 2.0 0 0\n1 5\n0.5 0.25\n";
  EXPECT_NEAR(read("a.cube", cube).grid.last_point().x, 2 * 0.529177, 1e-6);
  EXPECT_EQ(read("a.cube", replaced(cube, "\n2 1.0", "\n-2 1.0")).grid.last_point().x, 2);
  EXPECT_NEAR(read("a.cube", cube, Unit::hartree_per_e).values[0], 627.5095 / 2, 1e-3);
}

// APBS's map of a unit charge in uniform water, on a grid with three different spacings.
TEST(MapFiles, ApbsGivesCoulombsLawAroundItsIon) {
  Structure atoms;
  const Map map = read_map("tests/data/apbs_ion.dx.gz", std::nullopt, atoms);
  EXPECT_THAT(atoms.notes, testing::IsEmpty());
  const Vec3d ion{11, -5.5, 24.5};
  EXPECT_LT(length(map.grid.point(std::ranges::max_element(map.values) - map.values.begin()) - ion), 1e-6);
  for (const Vec3d way : {Vec3d{-5, 1, 0}, {0, 4, -3}, {2, 2, 4}}) {
    const Reading reading = read_from(map, ion + way).value_or(Reading{});
    const double coulomb = 332.0637 / 78.5 / length(way);
    EXPECT_NEAR(reading.potential / coulomb, 1, 0.01);  // APBS's finite differences
    EXPECT_LT(length(reading.field * (dot(way, way) / coulomb) - way) / length(way),
              0.15);  // a difference across one cell
  }
  EXPECT_FALSE(read_from(map, {0, 0, 0}));
}

}  // namespace
}  // namespace molvolt
