// Everything that a user can do, through the engine alone. The references are closed forms for one or two charges.
#include "engine/operations/engine.hpp"

#include <fmt/format.h>

#include <cmath>
#include <cstdlib>
#include <numbers>

#include "tests/support.hpp"

namespace molvolt {
namespace {

using testing::Contains;
using testing::HasSubstr;

constexpr double kK = 332.0637133;  // Coulomb's constant, written out again

std::string atom(double x, double charge, int residue = 1) {
  return fmt::format("ATOM {0} C UNK {0} {1} 0.0 0.0 {2} 2.0\n", residue, x, charge);
}

double number(const Table& table, std::size_t row, std::string_view column) {
  const auto place = std::ranges::find(table.columns, column, &Table::Column::name) - table.columns.begin();
  return std::get<double>(table.rows.at(row).at(place));
}

class Engines : public OnEachDevice {
 protected:
  Engines() { setenv("XDG_CONFIG_HOME", scratch_folder().c_str(), 1); }  // for the tuning

  // In vacuum and in kcal/(mol e), unless more is said.
  Arguments with(std::initializer_list<std::pair<std::string_view, Json>> more = {}) const {
    Arguments arguments{{"model", "vacuum"}, {"units", "kcal/mol/e"}, {"backend", name_of(GetParam())}};
    for (const auto& [name, value] : more) arguments.set(name, value);
    return arguments;
  }

  void open(const std::string& atoms) { engine_.open({scratch_file("engine.pqr", atoms)}); }

  Engine engine_;
};
ON_EACH_DEVICE(Engines);

TEST_P(Engines, InspectAndSelect) {
  const std::filesystem::path file = scratch_file("pair.pqr", atom(1, 1) + atom(4, -0.5, 2));
  const FileSummary::OfStructure summary = engine_.inspect({file}).structure.value();
  EXPECT_EQ(summary.net_charge, 0.5);
  EXPECT_EQ(summary.dipole, (Vec3d{-1, 0, 0}));
  EXPECT_REFUSAL(engine_.select("all"), "nothing is open");
  engine_.open({file});
  EXPECT_EQ(number(engine_.select("resid 2").table, 0, "x"), 4);
}

TEST_P(Engines, GiveOneMapInMemoryAndInAFile) {
  open(atom(1, -2));
  const Map map = engine_.map(with({{"spacing", 4}})).placed.map;
  EXPECT_EQ(map.grid.origin, (Vec3d{-9, -10, -10}));
  EXPECT_NEAR(map.values[0], -2 * kK / std::sqrt(300), 1e-3);

  const WrittenMap written = engine_.write_map(scratch_folder() / "engine.mrc", with({{"spacing", 4}}));
  EXPECT_EQ(written.report.method, Method::direct);
  engine_.open({scratch_folder() / "engine.mrc"});
  EXPECT_THAT(engine_.document().map()->values,
              testing::Pointwise(testing::FloatNear(1e-3F), map.values));  // of up to 100, in single precision
}

TEST_P(Engines, ProbeEveryFrameOrOne) {
  open(atom(0, 1) + "END\n" + atom(5, 1));
  const ProbeSites sites{.points = {{10, 0, 0}}};
  const ProbeReadings all = engine_.probe(sites, with());
  ASSERT_EQ(all.frames.size(), 2);
  EXPECT_NEAR(all.frames[0].rows[0].reading.potential, kK / 10, 1e-6);
  EXPECT_NEAR(all.frames[1].rows[0].reading.field.x, kK / 25, 1e-6);
  const ProbeReadings second = engine_.probe(sites, with({{"frame", 2}}));
  ASSERT_EQ(second.frames.size(), 1);
  EXPECT_NEAR(second.frames[0].rows[0].reading.potential, kK / 5, 1e-6);
  EXPECT_NEAR(engine_.map(with({{"frame", 2}, {"shape", {1, 1, 1}}, {"origin", {10, 0, 0}}})).placed.map.values[0],
              kK / 5, 1e-4);
}

TEST_P(Engines, MeasureTheSurfaceOfASphere) {
  open(atom(3, 1));
  const SurfaceResult surface = engine_.surface(with({{"surface-spacing", 0.2}, {"offset", 2}, {"patch-level", 10}}));
  EXPECT_NEAR(surface.area / (4 * std::numbers::pi * 1.7 * 1.7), 1, 0.02);  // Bondi's radius of carbon
  EXPECT_NEAR(number(surface.patches, 0, "mean") / (kK / 3.7), 1, 0.01);
  EXPECT_EQ(surface.patch_level, 10);
}

TEST_P(Engines, TraceStraightLinesFromALoneCharge) {
  open(atom(0, 1));
  const Table points = engine_.lines(with({{"lines", 1}})).points;
  const auto way = [&](std::size_t row) {
    const Vec3d at{number(points, row, "x"), number(points, row, "y"), number(points, row, "z")};
    return at * (1 / length(at));
  };
  EXPECT_GT(dot(way(0), way(points.rows.size() - 1)), 0.99);
}

TEST_P(Engines, CountAPositiveMapAsPositive) {
  open(atom(0, 1));
  const Table bins = engine_.histogram(with({{"spacing", 2}})).bins;
  double positive = 0;
  for (std::size_t row = 0; row < bins.rows.size(); ++row) positive += number(bins, row, "positive");
  EXPECT_NEAR(positive, 100, 1e-6);
}

TEST_P(Engines, AverageTwoFrames) {
  open(atom(0, 1) + "END\n" + atom(5, 1));
  const AverageResult result = engine_.average(with({{"align", "none"}, {"shape", {1, 1, 1}}, {"origin", {10, 0, 0}}}));
  EXPECT_NEAR(result.mean.map.values[0], kK * (0.1 + 0.2) / 2, 1e-4);
  EXPECT_NEAR(result.deviation.map.values[0], kK * (0.2 - 0.1) / 2, 1e-4);
}

TEST_P(Engines, PlaceACounterIonAsNearAsItMayCome) {
  open(atom(0, -1));
  const IonsResult result = engine_.ions(with({{"from-atoms", 4.999}, {"spacing", 1}}));
  EXPECT_NEAR(number(result.ions, 0, "energy"), -kK / 5, 1e-4);
  EXPECT_EQ(result.net_charge, 0);
}

TEST_P(Engines, PrepareAndDescribe) {
  engine_.open({"tests/data/rna.pdb.gz"});
  EXPECT_NEAR(net_charge(*engine_.prepared().molecule), -6, 1e-3);  // two strands of four, with no 5' phosphate
  EXPECT_THAT(engine_.methods(with({{"spacing", 2}})).text, HasSubstr("a uniform dielectric constant of 1"));
  EXPECT_REFUSAL(engine_.map({{"keep", "all"}}), "when they are opened: keep");
}

TEST_P(Engines, KeepTheEnergyOfARunWithNoThermostat) {
  engine_.open({});
  const Arguments in_vacuum{{"solvent", "vacuum"}, {"backend", name_of(GetParam())}};
  Vec3d total;
  for (const Vec3d& force : engine_.energy(in_vacuum).forces) total += force;
  EXPECT_LT(length(total), 0.05);  // Newton's third law, in single precision

  const auto energy_after = [&](int steps) {
    Arguments arguments = in_vacuum;
    arguments.set("thermostat", "none");
    arguments.set("timestep", 0.5);
    arguments.set("steps", steps);
    const Observation end = engine_.run_dynamics({}, arguments).end;
    EXPECT_EQ(end.step, steps);
    return end.total();
  };
  EXPECT_NEAR(energy_after(20), energy_after(0), 0.5);  // of a kinetic energy of 400 kcal/mol
}

TEST_P(Engines, HandEachPictureOfAFilmToTheHost) {
  open(atom(0, 1) + "END\n" + atom(5, 1));
  std::vector<Index> frames;
  const auto budget = [](Devices& devices) { return devices.grid_budget(8, 8); };
  const PictureResult result =
      engine_.draw(with({{"frames", 9}, {"spacing", 2}}), budget,
                   [&](const PictureToDraw& picture) { frames.push_back(picture.sides[0].number); });
  EXPECT_EQ(result.film_frames, 2);
  EXPECT_THAT(frames, testing::ElementsAre(0, 1));
}

TEST_P(Engines, WriteMeshesAndPrepareAWindow) {
  open(atom(0, 1));
  engine_.write_meshes(scratch_folder() / "engine.ply", with({{"show", "surface"}}));
  EXPECT_THAT(contents_of(scratch_folder() / "engine.ply"), testing::StartsWith("ply"));
  const WindowStart start = engine_.prepare_window(with({{"level", 3}}));
  EXPECT_EQ(start.state.settings.picture.levels.positive, 3);
  EXPECT_EQ(start.state.controls.kernel.variant->backend, GetParam());
}

TEST_P(Engines, BenchTuneAndExperiment) {
  const Arguments job{{"random-atoms", 20}, {"shape", {8, 8, 8}}, {"spacing", 4}, {"backend", name_of(GetParam())}};
  EXPECT_LT(engine_.bench(job).rows.at(0).measured.error.value_or(1), 1e-5);
  const TuneResult tuned = engine_.tune(job);
  EXPECT_LT(tuned.search.trials.at(0).error, 1e-5);
  EXPECT_THAT(tuned.notes, Contains(HasSubstr("tuning.json")));
  EXPECT_THAT(engine_.run_lab({"ladder"}, job).results.by_experiment.at("ladder").rungs,
              testing::Not(testing::IsEmpty()));
  EXPECT_EQ(engine_.diagnose().at(0).advice, "");
}

TEST_P(Engines, SayWhichArgumentHasNoEffect) {
  open(atom(0, 1));
  EXPECT_THAT(engine_.map(with({{"salt", 0.1}, {"spacing", 4}})).notes,
              testing::ElementsAre("--salt has no effect: the model has no salt"));
  EXPECT_THAT(engine_.map(with({{"salt", 0.1}, {"spacing", 4}, {"model", "debye"}})).notes, testing::IsEmpty());
}

TEST_P(Engines, HoldSeveralEntriesEachWithItsTransformAndSelections) {
  const std::filesystem::path file = scratch_file("pair.pqr", atom(1, 1) + atom(4, -3, 2));
  const Json quarter_turn{{"rotation", {{0, -1, 0}, {1, 0, 0}, {0, 0, 1}}}, {"shift", {0, 0, 2}}};
  engine_.open({file});
  EXPECT_EQ(engine_.add({file}, {{"transform", quarter_turn}, {"charges", "resid 1"}}), 1);
  const auto at_origin = [&](Index entry) {
    return engine_.probe({.points = {{0, 0, 0}}}, with({{"entry", entry}})).frames[0].rows[0].reading;
  };
  const auto expect_both = [&] {
    EXPECT_NEAR(at_origin(0).potential, kK * (1 - 3.0 / 4), 1e-4);
    EXPECT_LT(length(at_origin(1).field - Vec3d{0, -1, -2} * (kK / std::pow(5, 1.5))), 1e-4);
  };
  expect_both();
  EXPECT_REFUSAL(at_origin(2), "there is no entry 2");

  engine_.write_scene(scratch_folder() / "entries.molvolt", with({{"spacing", 4}}));
  EXPECT_THAT(contents_of(scratch_folder() / "entries.molvolt"), HasSubstr("\"version\": 2"));
  engine_.open({scratch_folder() / "entries.molvolt"});
  expect_both();
}

// Hodgkin's index of a map and twice that map is 2 × 2 / (1 + 4).
TEST_P(Engines, CompareAnyTwoEntries) {
  for (const double charge : {5, 1, 2}) engine_.add({scratch_file("ion.pqr", atom(0, charge))});
  const ComparisonResult result =
      engine_.compare(with({{"entry", 1}, {"with-entry", 2}, {"align", "none"}, {"spacing", 1}}));
  EXPECT_NEAR(result.similarity.hodgkin, 0.8, 1e-5);
  EXPECT_NEAR(
      engine_.compare(with({{"entry", 1}, {"with-entry", 0}, {"align", "none"}, {"spacing", 1}})).similarity.hodgkin,
      10.0 / 26, 1e-5);
}

TEST_P(Engines, CompareWithAnEntryThatIsAMap) {
  open(atom(0, 2));
  engine_.write_map(scratch_folder() / "twice.dx", with({{"spacing", 1}}));
  open(atom(0, 1));
  engine_.add({scratch_folder() / "twice.dx"});
  engine_.write_scene(scratch_folder() / "map_entry.molvolt", with({{"with-entry", 1}}));
  engine_.open({scratch_folder() / "map_entry.molvolt"});
  EXPECT_NEAR(engine_.compare(with()).similarity.hodgkin, 0.8, 1e-5);
}

TEST(Entries, ThatAreDamagedAreNamed) {
  const std::string good =
      replaced(contents_of("tests/data/version_2.molvolt"), "/data/", std::filesystem::absolute("tests/data/"));
  const auto open_with = [&](const std::string& from, const std::string& to) {
    Engine().open({scratch_file("bad.molvolt", replaced(good, from, to))});
  };
  EXPECT_REFUSAL(open_with("\"entry\": 1", "\"entry\": 2"), "/comparison/entry must be");
  EXPECT_REFUSAL(open_with("resid 1-4", "resid ("), "bad.molvolt: a selection of its entry");
  EXPECT_REFUSAL(open_with("\"entries\": [", "\"entries\": [{\"atoms\": 582},"), "/entries/0 must be given an input");
}

TEST(Entries, InASceneOfVersionTwoOpenWhole) {
  Engine engine;
  engine.open({"tests/data/version_2.molvolt"});
  const std::vector<Entry>& entries = engine.document().entries;
  ASSERT_EQ(entries.size(), 2);
  EXPECT_EQ(entries[1].selections.drawn, "resid 1-4");
  for (const Index frame : {0, 2}) {
    const Vec3d at = positions_in(*entries[0].molecule, frame)[7];
    EXPECT_LT(length(positions_in(*entries[1].molecule, frame)[7] - Vec3d{-at.y + 1, at.x + 2, at.z + 3}), 1e-9);
  }
  EXPECT_NEAR(engine.compare({{"spacing", 2}}).similarity.hodgkin, 1, 1e-5);  // since they are superposed
}

TEST(Entries, RefuseATransformThatIsNoneOrCannotBeApplied) {
  const Json mirror{{"rotation", {{-1, 0, 0}, {0, 1, 0}, {0, 0, 1}}}};
  EXPECT_REFUSAL(Arguments().set("transform", mirror), "neither stretches nor mirrors");
  EXPECT_REFUSAL(Engine().add({"tests/data/apbs_ion.dx.gz"}, {{"transform", {{"shift", {1, 0, 0}}}}}),
                 "lies along the axes");
}

}  // namespace

}  // namespace molvolt
