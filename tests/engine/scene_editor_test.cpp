#include "engine/live/scene_editor.hpp"

#include <thread>

#include "engine/settings/defaults.hpp"
#include "tests/support.hpp"

namespace molvolt {
namespace {

class SceneEditors : public testing::Test {
 protected:
  void open(const std::filesystem::path& path) {
    editor_.open({path});
    wait();
  }

  void wait() {
    for (; editor_.is_opening(); std::this_thread::yield()) editor_.finish_opening();
  }

  CpuDevice cpu_{1};
  SceneEditor editor_{Document{{{.molecule = villin()}}},
                      {.controls = {.run = {.playing = true}, .kernel = with_defaults(cpu_.fastest_kernel())}},
                      {2e6, 2048, "the test"}};
  const LiveRequest before_ = editor_.request();
};

TEST_F(SceneEditors, OfferACoarserGridForWantOfMemory) {
  editor_.show_lack_of_memory("the GPU is out of memory");
  EXPECT_EQ(editor_.request(), before_);
  editor_.take_offer();
  EXPECT_LT(editor_.grid().points(), before_.task.grid.points() / 2);
  EXPECT_EQ(editor_.message(), "");
}

TEST_F(SceneEditors, OpenALargeMoleculeOnACoarserGridAndSaySo) {
  open(scratch_file("wide.pqr", "ATOM 1 NA NA 1 0 0 0 1 1.5\nATOM 2 CL CL 2 200 200 200 -1 2\n"));
  EXPECT_EQ(editor_.structure().atoms.size(), 2);
  EXPECT_EQ(editor_.settings().field.grid.spacing, 1.8);
  EXPECT_THAT(editor_.message(), testing::HasSubstr("a spacing of 1.8 Å"));
}

TEST_F(SceneEditors, GoToTheDirectSumWhenAKernelIsChosen) {
  ASSERT_EQ(editor_.settings().field.method.method, Method::automatic);
  Controls controls = editor_.controls();
  controls.kernel.launch.block_size = 4;
  editor_.change(controls);
  EXPECT_EQ(editor_.request().task.method.method, Method::direct);
}

TEST_F(SceneEditors, ABadFileLeavesTheSceneAsItWas) {
  open(scratch_file("bad.pqr", "REMARK\nATOM 1 N ALA 1 0.0 zero 0.0 1.0 1.5\n"));
  EXPECT_THAT(editor_.message(), testing::HasSubstr("bad.pqr:2: y is"));
  EXPECT_TRUE(editor_.request() == before_);
}

TEST_F(SceneEditors, AGridTooFineIsNotTaken) {
  Settings finer = editor_.settings();
  finer.field.grid.spacing = 0.15;
  editor_.change(finer);
  EXPECT_THAT(editor_.message(), testing::HasSubstr("would fit"));
  EXPECT_TRUE(editor_.request() == before_);
}

TEST_F(SceneEditors, AStructureWithNoForceFieldDoesNotPlay) {
  open(scratch_file("ion.pqr", "ATOM 1 NA NA 1 0.0 0.0 0.0 1.0 1.5\n"));
  EXPECT_EQ(editor_.structure().atoms.size(), 1);
  Controls playing = editor_.controls();
  playing.run.playing = true;
  editor_.change(playing);
  EXPECT_FALSE(editor_.request().controls.playing);
}

TEST_F(SceneEditors, AMapOpensBesideTheStructureThatItCovers) {
  open(scratch_file("ion.pqr", "ATOM 1 NA NA 1 11.0 -5.5 24.5 1.0 1.5\n"));
  open("tests/data/apbs_ion.dx.gz");
  EXPECT_EQ(editor_.structure().atoms.size(), 1);
  EXPECT_NE(editor_.request().task.file_map, nullptr);
  EXPECT_EQ(editor_.grid().origin, (Vec3d{1 - 11, -10 + 5.5, 12 - 24.5}));

  open(scratch_file("far.pqr", "ATOM 1 NA NA 1 90.0 0.0 0.0 1.0 1.5\n"));
  EXPECT_EQ(editor_.request().task.file_map, nullptr);
  open("tests/data/apbs_ion.dx.gz");
  EXPECT_THAT(editor_.structure().atoms, testing::IsEmpty());
}

TEST_F(SceneEditors, ATrajectoryJoinsTheStructureAndNeverPlaysWithDynamics) {
  open(scratch_file("strands.pdb.gz", contents_of("tests/data/rna.pdb.gz")));
  open(scratch_file("run.xtc", contents_of("tests/data/rna.xtc")));
  ASSERT_EQ(editor_.structure().frame_count, 3) << editor_.message();
  SceneState state = editor_.state();
  state.controls.run.playing = true;
  editor_.change(state);
  state = editor_.state();
  state.pose.frame = 2;
  editor_.change(state);
  EXPECT_EQ(editor_.request().pose.frame, 2);
  EXPECT_FALSE(editor_.request().controls.playing);
}

TEST(Exploring, AMoleculeWithNoRadiiGetsThemByElement) {
  Structure bare = *villin();
  for (Atom& atom : bare.atoms) atom.radius = 0;
  Settings settings;
  start_exploring(settings, bare);
  EXPECT_EQ(settings.field.potential.pb.radii, RadiusSet::mbondi2);
  start_exploring(settings, *villin());
  EXPECT_EQ(settings.field.potential.pb.radii, RadiusSet::file);
}

TEST_F(SceneEditors, APreparationThatFailsLeavesTheSceneAsItWas) {
  editor_.prepare({.replace_charges = true, .protonations = {{"1", "HIP"}}});
  wait();
  EXPECT_THAT(editor_.message(), testing::HasSubstr("LEU 1 cannot be HIP"));
  EXPECT_TRUE(editor_.request() == before_);
}

TEST_F(SceneEditors, UndoGoesBackAStepAtATimeAndAcrossMolecules) {
  Settings settings = editor_.settings();
  for (const double spacing : {0.9, 0.8}) {  // one drag
    settings.field.grid.spacing = spacing;
    editor_.change(settings);
  }
  editor_.end_step();
  open(scratch_file("ion.pqr", "ATOM 1 NA NA 1 0.0 0.0 0.0 1.0 1.5\n"));
  editor_.undo();
  EXPECT_EQ(editor_.document().molecule(), villin());
  EXPECT_EQ(editor_.settings().field.grid.spacing, 0.8);
  editor_.undo();
  EXPECT_EQ(editor_.request().task, before_.task);
  EXPECT_FALSE(editor_.can_undo());
  editor_.redo();
  editor_.redo();
  EXPECT_EQ(editor_.structure().atoms.size(), 1);
}

TEST_F(SceneEditors, ABadSelectionOrMutationIsNotTaken) {
  Settings settings = editor_.settings();
  settings.selections.drawn = "chain Z";
  editor_.change(settings);
  EXPECT_THAT(editor_.message(), testing::HasSubstr("no atom"));
  settings = editor_.settings();
  settings.comparison = {.with = Compared::mutation, .mutations = "999=ALA"};
  editor_.change(settings);
  EXPECT_THAT(editor_.message(), testing::HasSubstr("999"));
  EXPECT_TRUE(editor_.request() == before_);
}

TEST_F(SceneEditors, AStatisticAndAComparisonEndEachOther) {
  Settings settings = editor_.settings();
  settings.comparison.with = Compared::model;
  editor_.change(settings);
  settings.field.statistic = Statistic::mean;
  editor_.change(settings);
  EXPECT_EQ(editor_.request().analysis.other, nullptr);
  editor_.compare_with({"assets/samples/villin.prmtop.gz"});
  wait();
  EXPECT_NE(editor_.request().analysis.other, nullptr) << editor_.message();
  EXPECT_EQ(editor_.request().analysis.statistic, Statistic::none);
  EXPECT_EQ(editor_.document().molecule(), villin());
}

}  // namespace
}  // namespace molvolt
