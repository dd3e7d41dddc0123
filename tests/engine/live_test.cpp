#include <thread>

#include "compute/cpu/sum.hpp"
#include "engine/live/live_worker.hpp"
#include "tests/support.hpp"

namespace molvolt {
namespace {

TEST(History, InterruptionsThatTakeMostOfTheTimeDoNotSetTheFigure) {
  History history;
  double now = 0;
  for (int n = 0; n < 2000; ++n) {
    const double seconds = n % 4 == 0 ? 0.007 : 0.001;
    history.add(now += seconds, seconds);
    if (n > 4) ASSERT_EQ(history.latest(), 0.001) << n;
  }
}

// Plays the window's part, with no OpenGL.
class Live : public OnEachDevice {
 protected:
  void start() {
    request_ = {.structure = villin(),
                .task = {{{20, 20, 20}, {-20, -20, -20}, {2, 2, 2}},
                         {.model = Model::vacuum},
                         with_defaults(device().fastest_kernel())},
                .analysis = {.levels = IsoLevels{}}};
    worker_ = std::make_unique<LiveWorker>(devices(), std::span(&exchange_, 1));
    exchange_.offer({});
  }

  void stop() { worker_.reset(); }

  void TearDown() override {
    stop();
    memory_ = {};
  }

  // Serves the worker until `done`; false if that never comes.
  template <class Done>
  bool serve_until(Done done) {
    worker_->ask(request_);
    for (const Stopwatch watch; watch.seconds() < 120; std::this_thread::sleep_for(std::chrono::milliseconds(1))) {
      status_ = worker_->status();
      if (const auto reply = exchange_.collect()) take(*reply);
      if (done()) return true;
    }
    return false;
  }

  void take(const RenderExchange::Reply& reply) {
    if (reply.data) {
      frame_ = *reply.data;
      atoms_.resize(frame_.structure->atoms.size());
      device().copy(atoms_.data(), memory_[kAtomsPart].get(), reply.bytes[kAtomsPart]);
      device().copy(&first_value_, memory_[kValuesPart].get(), sizeof(float));
      fresh_maps_ += frame_.moved ? 1 : 0;
    }
    if (reply.bytes[kValuesPart] > most_map_bytes_) {
      exchange_.refuse();
      return exchange_.offer({});
    }
    RenderMemory target{.capacity = reply.bytes};
    for (int part = 0; part < kRenderParts; ++part)
      target.memory[part] = (memory_[part] = device().allocate(reply.bytes[part])).get();
    exchange_.offer(target);
  }

  bool at_start() const { return !atoms_.empty() && atoms_[0].x == centred_charges(*villin())[0].x; }

  bool map_fits_atoms() const {
    return !atoms_.empty() &&
           std::abs(first_value_ /
                        cpu::potential_at(atoms_, request_.task.pair_sum().value().potential, frame_.grid.origin) -
                    1) < 1e-4;
  }

  LiveRequest request_;
  LiveStatus status_;
  RenderData frame_;
  std::vector<PointCharge> atoms_;
  float first_value_ = 0;
  int fresh_maps_ = 0;
  Index most_map_bytes_ = INT64_MAX;

 private:
  std::array<DeviceMemory, kRenderParts> memory_;
  RenderExchange exchange_{[] {}};
  std::unique_ptr<LiveWorker> worker_;
};
ON_EACH_DEVICE(Live);

TEST_P(Live, GoesOnWithACoarserGridWhenTheWindowHasNoRoom) {
  most_map_bytes_ = 10'000;
  start();
  ASSERT_TRUE(serve_until([&] { return status_.problem_count > 0; }));
  EXPECT_TRUE(status_.lacked_memory) << status_.problem;
  request_.task.grid = coarsened(request_.task.grid, 2);
  ASSERT_TRUE(serve_until([&] { return fresh_maps_ > 0; }));
  EXPECT_TRUE(map_fits_atoms());
}

TEST_P(Live, ChecksAndTimesAMultilevelMap) {
  start();
  request_.task.method.method = Method::multilevel;
  ASSERT_TRUE(serve_until([&] { return status_.kernel.checked; }));
  EXPECT_EQ(status_.method, Method::multilevel);
  EXPECT_LT(status_.kernel.error.value_or(1), 2e-4);
  EXPECT_GT(status_.kernel.rival.latest().value_or(0), 0);
}

TEST_P(Live, TheFieldFollowsTheAtomsAndResetBringsThemBack) {
  start();
  ASSERT_TRUE(serve_until([&] { return at_start(); }));
  EXPECT_TRUE(map_fits_atoms());
  EXPECT_GT(frame_.mesh.triangles, 0);

  request_.controls.playing = true;
  const bool races_while_playing = devices().has_gpu();
  ASSERT_TRUE(serve_until([&] { return fresh_maps_ > 5 && (status_.step.error || !races_while_playing); }));
  EXPECT_EQ(status_.step.error.has_value(), races_while_playing);
  request_.controls.playing = races_while_playing;
  ASSERT_TRUE(serve_until([&] { return status_.step.error.has_value(); }));
  EXPECT_FALSE(at_start());
  EXPECT_TRUE(map_fits_atoms());
  EXPECT_LT(status_.step.error.value_or(1), 1e-4);

  request_.controls = {.resets = 1};
  ASSERT_TRUE(serve_until([&] { return at_start() && status_.energies.empty(); }));
  EXPECT_TRUE(map_fits_atoms());
}

TEST_P(Live, RewindShowsAnEarlierPictureAndTheRunGoesOnFromIt) {
  start();
  ASSERT_TRUE(serve_until([&] { return at_start(); }));
  std::vector<float> places;
  for (int step = 1; step <= 3; ++step) {
    request_.controls.steps = step;
    ASSERT_TRUE(serve_until([&] { return fresh_maps_ == step + 1; }));
    places.push_back(atoms_[0].x);
  }
  request_.controls.rewind = 2;
  ASSERT_TRUE(serve_until([&] { return atoms_[0].x == places[0]; }));
  request_.controls = {.steps = 4};
  EXPECT_TRUE(serve_until([&] { return atoms_[0].x == places[1] && status_.energies.back().step == 2; }));
}

TEST_P(Live, EachPressOfStepTakesOneStep) {
  start();
  ASSERT_TRUE(serve_until([&] { return at_start(); }));
  request_.controls.steps = 3;
  ASSERT_TRUE(serve_until([&] { return fresh_maps_ == 2 && status_.steps_taken > 0 && status_.energies.size() == 2; }));
  EXPECT_EQ(status_.energies.back().step, 3);
}

TEST_P(Live, ANewModelIsComputedAndChecked) {
  start();
  ASSERT_TRUE(serve_until([&] { return status_.kernel.error && status_.kernel.rival.latest(); }));
  EXPECT_LT(status_.kernel.error.value_or(1), 2e-5);
  request_.task.potential = {.model = Model::debye};
  EXPECT_TRUE(serve_until([&] { return map_fits_atoms(); }));
  EXPECT_EQ(fresh_maps_, 1);  // the positions were not new
}

TEST_P(Live, ASlowMapIsShownCoarseAndHoldsNothingUp) {
  start();
  // However fast the device, this map takes many seconds.
  KernelVariant slow = device().fastest_kernel();
  const auto slowed = [](auto& function) {
    if (!function) return;
    function = [fast = function](const SumJob& job, const LaunchSettings& launch) {
      std::this_thread::sleep_for(std::chrono::microseconds(job.grid.points() / 4));
      return fast(job, launch);
    };
  };
  slowed(slow.queue);
  slowed(slow.run);
  request_.task.grid = {{2000, 100, 100}, {-20, -20, -20}, {0.02, 0.4, 0.4}};
  request_.task.kernel = with_defaults(slow);
  EXPECT_TRUE(serve_until([&] { return frame_.mesh.triangles > 0; }));
  EXPECT_TRUE(frame_.coarse);
  request_.analysis.levels.reset();
  EXPECT_TRUE(serve_until([&] { return frame_.mesh.triangles == 0; }));
  request_.controls.playing = true;
  EXPECT_TRUE(serve_until([&] { return status_.energies.size() > 3; }));
  EXPECT_EQ(fresh_maps_, 0);
  stop();  // before `slow` goes
}

TEST_P(Live, ABlowUpStopsTheRunAndTheWorkerGoesOn) {
  start();
  request_.dynamics.timestep_fs = 8;
  request_.controls.playing = true;
  ASSERT_TRUE(serve_until([&] { return status_.problem_count > 0; }));
  EXPECT_THAT(status_.problem, testing::HasSubstr("blew up"));
  request_.task.potential = {.model = Model::vacuum};
  EXPECT_TRUE(serve_until([&] { return map_fits_atoms(); }));
  EXPECT_EQ(status_.problem_count, 1);
}

}  // namespace
}  // namespace molvolt
