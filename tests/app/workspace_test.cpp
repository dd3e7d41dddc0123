#include "app/state/workspace.hpp"

#include <thread>

#include "tests/support.hpp"

namespace molvolt {
namespace {

class Workspaces : public testing::Test {
 protected:
  void open(const std::filesystem::path& path) {
    workspace_.open({path});
    wait();
  }

  void wait() {
    for (; workspace_.is_opening(); std::this_thread::yield()) workspace_.finish_opening();
  }

  CpuDevice cpu_{1};
  Workspace workspace_{{.molecule = villin()},
                       {.kernel = with_defaults(cpu_.fastest_kernel()), .transport = {.playing = true}},
                       {2e6, 2048, "the test"}};
  const LiveRequest before_ = workspace_.request();
};

TEST_F(Workspaces, OfferACoarserGridForWantOfMemory) {
  workspace_.complain_of_memory("the GPU is out of memory");
  EXPECT_EQ(workspace_.request(), before_);
  workspace_.take_offer();
  EXPECT_LT(workspace_.grid().points(), before_.task.grid.points() / 2);
  EXPECT_EQ(workspace_.message(), "");
}

TEST_F(Workspaces, OpenALargeMoleculeOnACoarserGridAndSaySo) {
  open(scratch_file("wide.pqr", "ATOM 1 NA NA 1 0 0 0 1 1.5\nATOM 2 CL CL 2 200 200 200 -1 2\n"));
  EXPECT_EQ(workspace_.structure().atoms.size(), 2);
  EXPECT_EQ(workspace_.settings().grid.spacing, 1.8);
  EXPECT_THAT(workspace_.message(), testing::HasSubstr("a spacing of 1.8 Å"));
}

TEST_F(Workspaces, GoToTheDirectSumWhenAKernelIsChosen) {
  Settings settings = workspace_.settings();
  ASSERT_EQ(settings.method.method, Method::automatic);
  settings.kernel.launch.block_size = 4;
  workspace_.change(settings);
  EXPECT_EQ(workspace_.request().task.method.method, Method::direct);
}

TEST_F(Workspaces, ABadFileLeavesTheSceneAsItWas) {
  open(scratch_file("bad.pqr", "REMARK\nATOM 1 N ALA 1 0.0 zero 0.0 1.0 1.5\n"));
  EXPECT_THAT(workspace_.message(), testing::HasSubstr("bad.pqr:2: y is"));
  EXPECT_TRUE(workspace_.request() == before_);
}

TEST_F(Workspaces, AGridTooFineIsNotTaken) {
  Settings finer = workspace_.settings();
  finer.grid.spacing = 0.15;
  workspace_.change(finer);
  EXPECT_THAT(workspace_.message(), testing::HasSubstr("would fit"));
  EXPECT_TRUE(workspace_.request() == before_);
}

TEST_F(Workspaces, AStructureWithNoForceFieldDoesNotPlay) {
  open(scratch_file("ion.pqr", "ATOM 1 NA NA 1 0.0 0.0 0.0 1.0 1.5\n"));
  EXPECT_EQ(workspace_.structure().atoms.size(), 1);
  Settings playing = workspace_.settings();
  playing.transport.playing = true;
  workspace_.change(playing);
  EXPECT_FALSE(workspace_.request().transport.playing);
}

TEST_F(Workspaces, AMapOpensBesideTheStructureThatItCovers) {
  open(scratch_file("ion.pqr", "ATOM 1 NA NA 1 11.0 -5.5 24.5 1.0 1.5\n"));
  open("tests/data/apbs_ion.dx.gz");
  EXPECT_EQ(workspace_.structure().atoms.size(), 1);
  EXPECT_NE(workspace_.request().study.map, nullptr);
  EXPECT_EQ(workspace_.grid().origin, (Vec3d{1 - 11, -10 + 5.5, 12 - 24.5}));

  open(scratch_file("far.pqr", "ATOM 1 NA NA 1 90.0 0.0 0.0 1.0 1.5\n"));
  EXPECT_EQ(workspace_.request().study.map, nullptr);
  open("tests/data/apbs_ion.dx.gz");
  EXPECT_THAT(workspace_.structure().atoms, testing::IsEmpty());
}

TEST_F(Workspaces, ATrajectoryJoinsTheStructureAndNeverPlaysWithDynamics) {
  open(scratch_file("strands.pdb.gz", contents_of("tests/data/rna.pdb.gz")));
  open(scratch_file("run.xtc", contents_of("tests/data/rna.xtc")));
  ASSERT_EQ(workspace_.structure().frame_count, 3) << workspace_.message();
  Settings settings = workspace_.settings();
  settings.transport.playing = true;
  workspace_.change(settings);
  settings = workspace_.settings();
  settings.film.frame = 2;
  workspace_.change(settings);
  EXPECT_EQ(workspace_.request().frame, 2);
  EXPECT_FALSE(workspace_.request().transport.playing);
}

TEST_F(Workspaces, APreparationThatFailsLeavesTheSceneAsItWas) {
  workspace_.prepare({.replace_charges = true, .protonations = {{"1", "HIP"}}});
  wait();
  EXPECT_THAT(workspace_.message(), testing::HasSubstr("LEU 1 cannot be HIP"));
  EXPECT_TRUE(workspace_.request() == before_);
}

TEST_F(Workspaces, UndoGoesBackAStepAtATimeAndAcrossMolecules) {
  Settings settings = workspace_.settings();
  for (const double spacing : {0.9, 0.8}) {  // one drag
    settings.grid.spacing = spacing;
    workspace_.change(settings);
  }
  workspace_.end_step();
  open(scratch_file("ion.pqr", "ATOM 1 NA NA 1 0.0 0.0 0.0 1.0 1.5\n"));
  workspace_.undo();
  EXPECT_EQ(workspace_.document().molecule, villin());
  EXPECT_EQ(workspace_.settings().grid.spacing, 0.8);
  workspace_.undo();
  EXPECT_EQ(workspace_.request().task, before_.task);
  EXPECT_FALSE(workspace_.can_undo());
  workspace_.redo();
  workspace_.redo();
  EXPECT_EQ(workspace_.structure().atoms.size(), 1);
}

TEST_F(Workspaces, ABadSelectionOrMutationIsNotTaken) {
  Settings settings = workspace_.settings();
  settings.selections.drawn = "chain Z";
  workspace_.change(settings);
  EXPECT_THAT(workspace_.message(), testing::HasSubstr("no atom"));
  settings = workspace_.settings();
  settings.comparison = {.with = Compared::mutation, .mutations = "999=ALA"};
  workspace_.change(settings);
  EXPECT_THAT(workspace_.message(), testing::HasSubstr("999"));
  EXPECT_TRUE(workspace_.request() == before_);
}

TEST_F(Workspaces, AStatisticAndAComparisonEndEachOther) {
  Settings settings = workspace_.settings();
  settings.comparison.with = Compared::model;
  workspace_.change(settings);
  settings.statistic = Statistic::mean;
  workspace_.change(settings);
  EXPECT_EQ(workspace_.request().study.other, nullptr);
  workspace_.compare_with({"assets/samples/villin.prmtop.gz"});
  wait();
  EXPECT_NE(workspace_.request().study.other, nullptr) << workspace_.message();
  EXPECT_EQ(workspace_.request().study.statistic, Statistic::none);
  EXPECT_EQ(workspace_.document().molecule, villin());
}

}  // namespace
}  // namespace molvolt
