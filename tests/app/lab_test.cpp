#include <cstdlib>
#include <set>
#include <thread>

#include "app/panels/key_lines.hpp"
#include "assets/embedded.hpp"
#include "compute/bench/catalogue.hpp"
#include "compute/device/instruments.hpp"
#include "engine/operations/compute_context.hpp"
#include "tests/support.hpp"

namespace molvolt {
namespace {

using testing::HasSubstr;

SumTask small_task(const KernelVariant& kernel) {
  return {{{24, 20, 33}, {-12, -10, -16}, {1, 1, 1}},
          pair_potential_for({.model = Model::vacuum}).value(),
          with_defaults(kernel)};
}

// A kernel whose "time" is a known function of its settings, with one setting that is fast but leaves the map alone.
KernelVariant made_up_kernel(const KernelVariant& real) {
  KernelVariant kernel = real;
  kernel.run = [&real](const SumJob& job, const LaunchSettings& launch) {
    if (launch.block_size == 2) return 1e-9;
    real.run(job, real.defaults);
    return 1e-5 * (1 + std::abs(std::log2(launch.block_size / 64.0)) + std::abs(std::log2(launch.tile_atoms / 32.0)) +
                   1.0 / launch.points_per_thread);
  };
  return kernel;
}

TEST(Lecture, EachRungHasADozenKeyLinesWithItsChanges) {
  for (const ui::KeyLines& key : ui::key_lines()) {
    const std::vector<ui::SourceLine> lines = ui::key_source(key);
    EXPECT_THAT(lines.size(), testing::AllOf(testing::Ge(5), testing::Le(15))) << key.kernel;
    for (const char* part : key.changed) {
      const auto has_part = [&](const ui::SourceLine& line) { return line.text.find(part) != std::string::npos; };
      EXPECT_TRUE(std::ranges::any_of(lines, has_part)) << key.kernel << ": " << part;
    }
  }
}

TEST(Lecture, TheRecordedRunHasEachPageThatNeedsAGpu) {
  const lab::Results recorded = lab::parse_results(embedded("recorded_lab.json"), "");
  EXPECT_THAT(recorded.machine, HasSubstr("NVIDIA"));
  for (const lab::Experiment& experiment : lab::experiments()) {
    if (experiment.title == nullptr) continue;
    EXPECT_STREQ(lab::find_page(experiment.title), experiment.name);
    EXPECT_TRUE(!experiment.needs_cuda || !recorded.by_experiment.at(experiment.name).charts.empty())
        << experiment.name;
  }
  for (const lab::Rung& rung : recorded.by_experiment.at("ladder").rungs) {
    if (rung.backend != "cuda" || rung.seconds == 0) continue;
    EXPECT_NE(ui::key_lines_of(rung.kernel), nullptr) << rung.kernel;
    EXPECT_STRNE(explanation_of_cuda_kernel(rung.kernel), "");
  }
}

TEST(Tuner, FindsTheBestSettingAndNeverAWrongOne) {
  Devices devices(Backend::cpu, 1);
  const KernelVariant kernel = made_up_kernel(devices.fastest(Backend::cpu));
  const SumTask task = small_task(kernel);
  Tuner tuner(devices, random_charges(10, task.grid), task, [](const auto&, double) {});
  EXPECT_EQ(tuner.search().launch, (LaunchSettings{64, 32, 16}));
  EXPECT_LT(tuner.trials().size(), 8 * 8 * 5 / 4);
  const auto cheat =
      std::ranges::find_if(tuner.trials(), [](const Trial& trial) { return trial.launch.block_size == 2; });
  EXPECT_THAT(cheat->problem, HasSubstr("its map is wrong"));
}

TEST(Tuner, KeepsADefaultWhoseFirstTrialWasUnlucky) {
  Devices devices(Backend::cpu, 1);
  const KernelVariant& real = devices.fastest(Backend::cpu);
  KernelVariant kernel = real;
  bool disturbed = true;
  kernel.run = [&](const SumJob& job, const LaunchSettings& launch) {
    real.run(job, real.defaults);
    if (launch == real.defaults) return disturbed ? 3e-5 : 1e-5;
    disturbed = false;
    return 2e-5;
  };
  const SumTask task = small_task(kernel);
  Tuner tuner(devices, random_charges(10, task.grid), task, [](const auto&, double) {});
  EXPECT_EQ(tuner.search().launch, real.defaults);
}

TEST(TuningStore, OneOfVersionOneOpensWhole) {
  Devices devices(Backend::cpu, 1);
  setenv("XDG_CONFIG_HOME", (scratch_folder() / "released").c_str(), 1);
  scratch_file("released/molvolt/tuning.json",
               replaced(contents_of("tests/data/version_1_tuning.json"), "DEVICE", devices.cpu().name()));
  const TuningStore store = TuningStore::load(devices);
  EXPECT_EQ(store.problem(), "");
  EXPECT_EQ(store.recall(small_task(devices.fastest(Backend::cpu)), 582).launch, (LaunchSettings{1024, 512, 8}));
  EXPECT_EQ(store.recall_step(Solvent::pme, 1907), (LaunchSettings{64, 32}));
}

TEST(TuningStore, RemembersByModelAndSizeAndSetsADamagedFileAside) {
  const auto folder = scratch_folder() / "config";
  setenv("XDG_CONFIG_HOME", folder.c_str(), 1);
  Devices devices(Backend::cpu, 1);
  const KernelVariant& kernel = devices.fastest(Backend::cpu);
  SumTask task = small_task(kernel);
  task.kernel.launch = {4, 32, 2};
  const auto path = TuningStore::load(devices).remember(task, 1000);
  EXPECT_EQ(TuningStore::load(devices).recall(task, 1100).launch, task.kernel.launch);
  EXPECT_EQ(TuningStore::load(devices).recall(task, 4000).launch, kernel.defaults);
  task.potential.law = PairLaw::debye;
  EXPECT_EQ(TuningStore::load(devices).recall(task, 1000).launch, kernel.defaults);

  const std::string later = replaced(contents_of(path), "\"version\": 1", "\"version\": 2");
  scratch_file("config/molvolt/tuning.json", later);
  EXPECT_THAT(TuningStore::load(devices).problem(), HasSubstr("a later molvolt"));
  TuningStore::load(devices).remember(task, 1000);
  EXPECT_EQ(contents_of(folder / "molvolt/tuning.unreadable.json"), later);
}

TEST(LabResults, ThoseOfVersionOneOpenWhole) {
  using lab::Style;
  lab::Results results{"made-up figures"};
  results.by_experiment["ladder"] = {"a job",
                                     "tiled",
                                     "a summary",
                                     1e9,
                                     {{"a title",
                                       "x",
                                       "y",
                                       true,
                                       true,
                                       {"a category"},
                                       {{"line", Style::line, {1}, {2}},
                                        {"model", Style::model, {3}, {4}},
                                        {"points", Style::points, {5}, {6}, {"a label"}},
                                        {"bars", Style::bars, {7}},
                                        {"spans", Style::spans, {8, 9}, {10}}}}},
                                     {{"tuned", "cuda", "a launch", 0.25, 0.5, 1e-6, 40, "a rung's problem"}},
                                     {{{64, 32, 2}, 0.125, 2e-6, "a trial's problem"}},
                                     {{{"a runner", {0.75}, std::vector<float>(120, 1.5F)}}}};
  const auto as_saved = [](const lab::Results& these) {
    const auto path = scratch_file("saved.json", "");
    lab::save_results(path, these);
    return contents_of(path);
  };
  EXPECT_EQ(as_saved(lab::load_results("tests/data/version_1_results.json")), as_saved(results));
}

TEST(LabResults, ComeBackWholeAndDamageIsRefused) {
  lab::Results results{"a machine"};
  results.by_experiment["ladder"] = {
      .job = "=job",
      .charts = {{.title = "t", .series = {{"-line", lab::Style::line, {1, 2}, {3, 4.5}}}}},
      .rungs = {{"tuned", "cuda", "", 0.25}}};
  const auto path = scratch_file("results.json", "");
  lab::save_results(path, results);
  const lab::Results back = lab::load_results(path);
  EXPECT_EQ(back.machine + back.file, "a machineresults.json");
  EXPECT_EQ(back.by_experiment.at("ladder").rungs.at(0).seconds, 0.25);
  EXPECT_EQ(back.by_experiment.at("ladder").charts.at(0).series.at(0).y.at(1), 4.5);
  const std::string whole = contents_of(path);
  EXPECT_REFUSAL(lab::load_results(scratch_file("bad.json", replaced(whole, "4.5", "4.5, 6"))), "are damaged");
  EXPECT_REFUSAL(lab::load_results(scratch_file("bad.json", whole.substr(0, 200))), "damaged");
  lab::save_results(scratch_file("results.csv", ""), results);
  EXPECT_THAT(contents_of(path.parent_path() / "results.csv"), HasSubstr("\"ladder\",\"'-line\",,,,2,\"\",4.5,"));
}

TEST(Ladder, EveryRungHasItsSourceAndANameOfItsOwn) {
  ComputeContext context(std::nullopt, 1);
  std::set<std::string> names;
  for (const KernelVariant* kernel : context.ladder()) {
    EXPECT_TRUE(names.insert(kernel->name).second) << kernel->name;
    EXPECT_EQ(ui::key_lines_of(kernel->name) == nullptr, kernel->name == std::string_view(user::kKernelName))
        << kernel->name;
  }
  EXPECT_TRUE(std::ranges::is_sorted(context.ladder(), {}, &KernelVariant::backend));
}

using Lab = OnEachDevice;
ON_EACH_DEVICE(Lab);

TEST_P(Lab, EachBlockOrThreadIsTracedOnce) {
  const bool on_gpu = GetParam() == Backend::cuda;
  const SumTask task = small_task(*find_kernel(devices().ladder(), on_gpu ? "gather" : "cyclic"));
  StandaloneSum sum(device(), random_charges(100, task.grid));
  const std::vector<WorkSpan> spans = sum.trace(task, 1000);
  EXPECT_EQ(spans.size(), on_gpu ? ceil_div(task.grid.points(), 256) : 2);
  for (const WorkSpan& span : spans) EXPECT_LE(span.start, span.end);
}

TEST_P(Lab, AKernelOfTheHostFillsTheDevicesMap) {
  const SumTask task = small_task(devices().fastest(Backend::cpu));
  const std::vector<PointCharge> charges = random_charges(9000, {{2, 2, 2}, {30, 30, 30}, {9, 9, 9}});
  StandaloneSum sum(device(), charges);
  sum.sum_at_once(task);
  EXPECT_LT(
      Verifier(devices().cpu(), charges, task.grid, task.potential).error_of(sum.map.download().data()).value_or(1),
      2e-5);
}

TEST_P(Lab, WhatNeedsACardSaysSoWithoutOne) {
  const SumTask task = small_task(device().fastest_kernel());
  const std::vector<PointCharge> charges = centred_charges(*villin());
  lab::Result result;
  lab::conduct(*lab::find_experiment("occupancy"), {devices(), villin(), charges, task, {}, {}, result, [](double) {}},
               "job");
  EXPECT_THAT(result.summary,
              HasSubstr(devices().has_gpu() ? "limited by registers" : "cannot be measured: it needs a CUDA device"));
}

TEST_P(Lab, WithheldMultiprocessorsRunNoBlocks) {
  if (device().instruments() == nullptr) GTEST_SKIP() << "only a GPU has multiprocessors";
  const SumTask task = small_task(*find_kernel(devices().ladder(), "gather"));
  StandaloneSum sum(device(), random_charges(100, task.grid));
  sum.sum_at_once(task);
  const DeviceMemory memory = device().allocate(1000 * sizeof(WorkSpan));
  std::vector<WorkSpan> spans(62);
  const SumJob job{
      sum.charges.on_device().data(),       100, task.grid, task.potential, const_cast<float*>(sum.map.values()), false,
      static_cast<WorkSpan*>(memory.get()), 62};
  device().copy(memory.get(), spans.data(), 62 * sizeof(WorkSpan));
  device().instruments()->withhold(device().instruments()->multiprocessors() - 3, [&] {
    device().timed([&] { task.kernel.variant->queue(job, task.kernel.launch); });
  });
  device().copy(spans.data(), memory.get(), 62 * sizeof(WorkSpan));
  std::set<int> used;
  for (const WorkSpan& span : spans) used.insert(span.worker);
  EXPECT_EQ(used.size(), 3);
}

}  // namespace
}  // namespace molvolt
