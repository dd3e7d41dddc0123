// A model that is no sum over pairs takes one solver and one row. This file has both, and changes nothing else.
#include <fmt/format.h>

#include <cmath>
#include <thread>

#include "app/cli/command_line.hpp"
#include "engine/live/live_worker.hpp"
#include "engine/operations/engine.hpp"
#include "tests/support.hpp"

namespace molvolt {
namespace {

// The model saturates: V = V₀ tanh(Coulomb's potential / V₀), with each atom's charge on its sphere. So the potential
// of two atoms is not the sum of theirs, and it needs the radii.
constexpr double kSaturation = 5;  // V₀, in kcal/(mol e)

Index microseconds_per_point = 0;  // for the test of the coarse preview

class ToySolver : public FieldSolver {
 public:
  using FieldSolver::FieldSolver;

  std::optional<SolveReport> solve(const ChargeSet& charges, const FieldTask& task, DeviceMap& map,
                                   const Pacing& pacing) override {
    const std::vector<PointCharge> atoms = charges.download();
    const std::vector<float> radii = charges.radii().download();
    const Grid& grid = task.grid;
    std::vector<float> values(grid.points());
    for (Index at = 0; at < grid.points(); ++at) {
      if (at % grid.plane_points() == 0) {
        if (!pacing.progress(static_cast<double>(at) / static_cast<double>(grid.points()))) return std::nullopt;
        std::this_thread::sleep_for(std::chrono::microseconds(microseconds_per_point * grid.plane_points()));
      }
      double sum = 0;
      for (std::size_t i = 0; i < atoms.size(); ++i)
        sum += atoms[i].charge / std::max<double>(length(grid.point(at) - atoms[i].position().as<double>()), radii[i]);
      values[at] = static_cast<float>(kSaturation * std::tanh(kCoulomb * sum / task.potential.epsilon() / kSaturation));
    }
    map.upload(grid, values);
    return SolveReport{.iterations = 1};
  }
};

Model toy_model() {
  static const Model model =
      add_model({.name = "toy",
                 .explanation = "Coulomb's law, which saturates.",
                 .dielectric = 20,
                 .make_solver = [](Device& device) -> std::unique_ptr<FieldSolver> {
                   return std::make_unique<ToySolver>(device);
                 },
                 .usual_level_kt = 1,
                 .describe_medium = [](const PotentialSettings&) { return std::string("a saturating medium"); }});
  return model;
}

// All that follows only tests it.

// Of a unit charge with a radius of 2 Å, in kcal/(mol e).
double toy_ion(double distance) { return 5 * std::tanh(332.0637133 / 20 / std::max(distance, 2.0) / 5); }

std::string ion_at(double x) { return fmt::format("ATOM 1 C UNK 1 {} 0.0 0.0 1.0 2.0\nEND\n", x); }

class Toy : public OnEachDevice {
 protected:
  Arguments toy(std::initializer_list<std::pair<std::string_view, Json>> more = {}) const {
    Arguments arguments(more);
    arguments.set("model", "toy");
    arguments.set("units", "kcal/mol/e");
    arguments.set("backend", name_of(GetParam()));
    return arguments;
  }

  void open(const std::string& atoms) { engine_.open({scratch_file("toy.pqr", atoms)}); }

  template <class Exact>
  static void expect_values(const Map& map, Exact exact) {
    ASSERT_GT(map.grid.points(), 100);
    for (Index at = 0; at < map.grid.points(); ++at) ASSERT_NEAR(map.values[at], exact(map.grid.point(at)), 1e-5) << at;
  }

  Model model_ = toy_model();
  Engine engine_;
};
ON_EACH_DEVICE(Toy);

TEST_P(Toy, GivesAMapThatIsNoSumOverPairs) {
  open("ATOM 1 C UNK 1 3.0 0.0 0.0 1.0 2.0\nATOM 2 C UNK 1 -3.0 0.0 0.0 1.0 1.0\n");
  const MapResult result = engine_.map(toy({{"spacing", 2}, {"dielectric", 10}}));
  EXPECT_EQ(result.report.iterations, 1);
  expect_values(result.placed.map, [](const Vec3d& at) {
    const double sum = 1 / std::max(length(at - Vec3d{3, 0, 0}), 2.0) + 1 / std::max(length(at + Vec3d{3, 0, 0}), 1.0);
    return 5 * std::tanh(332.0637133 / 10 * sum / 5);
  });
}

// The tolerances are those of trilinear interpolation at 0.5 Å.
TEST_P(Toy, GivesProbesInEveryFrame) {
  open(ion_at(0) + ion_at(1));
  const ProbeReadings readings = engine_.probe({.points = {{7.25, 0, 0}}, .atoms = {"all"}}, toy());
  ASSERT_EQ(readings.frames.size(), 2);
  for (const ProbeFrame& frame : readings.frames) {
    const double r = 7.25 - static_cast<double>(frame.number);
    EXPECT_NEAR(frame.rows[0].reading.potential, toy_ion(r), 0.005);
    EXPECT_NEAR(frame.rows[0].reading.field.x, (toy_ion(r - 0.001) - toy_ion(r + 0.001)) / 0.002, 0.005);
    EXPECT_NEAR(frame.rows[1].reading.potential, toy_ion(0), 1e-5);
  }
  EXPECT_REFUSAL(engine_.probe({.points = {{70, 0, 0}}}, toy()), "outside the grid");
}

TEST_P(Toy, ColoursTheSurface) {
  open(ion_at(5));
  const SurfaceResult surface = engine_.surface(toy({{"offset", 3}}));
  EXPECT_NEAR(std::get<double>(surface.residues.rows.at(0).at(2)), toy_ion(1.7 + 3), 0.03);  // Bondi's radius of carbon
}

TEST_P(Toy, GivesAMeanAndADeviation) {
  open(ion_at(0) + ion_at(3));
  const AverageResult result = engine_.average(toy({{"spacing", 2}, {"align", "none"}}));
  const auto first = [](const Vec3d& at) { return toy_ion(length(at)); };
  const auto second = [](const Vec3d& at) { return toy_ion(length(at - Vec3d{3, 0, 0})); };
  expect_values(result.mean.map, [&](const Vec3d& at) { return (first(at) + second(at)) / 2; });
  expect_values(result.deviation.map, [&](const Vec3d& at) { return std::abs(first(at) - second(at)) / 2; });
}

TEST_P(Toy, IsComparedWithAPairLawEitherWayRound) {
  open(ion_at(0));
  const auto change = [](const Vec3d& at) { return 332.0637133 / 4 / dot(at, at) - toy_ion(length(at)); };
  const ComparisonResult to_pair = engine_.compare(toy({{"against-model", "distance"}, {"spacing", 4}}));
  expect_values(map_of(to_pair.source()).map, change);
  const ComparisonResult to_toy =
      engine_.compare({{"against-model", "toy"}, {"spacing", 4}, {"backend", name_of(GetParam())}});
  expect_values(map_of(to_toy.source()).map, [&](const Vec3d& at) { return -change(at); });
  EXPECT_GT(to_toy.similarity.points, 0);
  EXPECT_FLOAT_EQ(to_toy.similarity.hodgkin, to_pair.similarity.hodgkin);
}

TEST_P(Toy, IsKeptInASceneAndNamedInTheMethods) {
  open(ion_at(0));
  engine_.write_scene(scratch_folder() / "toy.molvolt", toy({{"spacing", 2}}));
  engine_.open({scratch_folder() / "toy.molvolt"});
  EXPECT_THAT(engine_.methods().text, testing::HasSubstr("with a saturating medium, on a grid"));
}

TEST_P(Toy, RefusesByNameWhatNeedsAPairLaw) {
  open(ion_at(0));
  EXPECT_REFUSAL(engine_.ions(toy({{"spacing", 2}})), "the toy model");
  EXPECT_REFUSAL(engine_.bench(toy()), "the toy model");
  EXPECT_REFUSAL(engine_.probe({.atoms = {"all"}, .wants_shares = true}, toy()), "the toy model");
  EXPECT_THAT(engine_.map(toy({{"method", "multilevel"}, {"spacing", 2}})).notes,
              testing::Contains(testing::HasSubstr("--method has no effect")));
}

TEST_P(Toy, ReportsItsProgressAndIsCancelled) {
  std::vector<double> shares;
  Engine engine({.progress = [&](const char*) -> Progress {
    return [&](double done) { return shares.emplace_back(done) < 0.5; };
  }});
  engine.open({scratch_file("toy.pqr", ion_at(0))});
  EXPECT_THROW(engine.map(toy({{"spacing", 2}})), Cancelled);
  EXPECT_THAT(shares, testing::SizeIs(7));  // of 11 planes
}

TEST_P(Toy, IsPreviewedCoarselyInTheWindowWhenItIsSlow) {
  open(ion_at(0));
  microseconds_per_point = 100;
  const Grid grid{{400, 40, 40}, {-10, -10, -10}, {0.05, 0.5, 0.5}};  // a minute's work
  std::array<DeviceMemory, kRenderParts> memory;
  std::optional<RenderData> shown;
  {
    RenderExchange exchange([] {});
    LiveWorker worker(devices(), std::span(&exchange, 1));
    exchange.offer({});
    worker.ask({.structure = engine_.document().molecule(),
                .task = {grid, {model_}, with_defaults(device().fastest_kernel())},
                .analysis = {.levels = IsoLevels{-2, 2}}});
    for (const Stopwatch watch; !shown && watch.seconds() < 30;
         std::this_thread::sleep_for(std::chrono::milliseconds(1))) {
      const std::optional<RenderExchange::Reply> reply = exchange.collect();
      if (!reply) continue;
      shown = reply->data;
      if (shown) break;
      RenderMemory room{.capacity = reply->bytes};
      for (int part = 0; part < kRenderParts; ++part)
        room.memory[part] = (memory[part] = device().allocate(reply->bytes[part])).get();
      exchange.offer(room);
    }
  }
  microseconds_per_point = 0;
  EXPECT_TRUE(shown.value().coarse);
  EXPECT_LT(shown.value().grid.points(), grid.points() / 100);
  EXPECT_GT(shown.value().mesh.triangles, 0);
}

TEST_P(Toy, IsAModelOfTheCommandLine) {
  const std::filesystem::path output = scratch_folder() / "toy.dx";
  std::vector<std::string> words{"molvolt",
                                 "map",
                                 scratch_file("toy.pqr", ion_at(0)),
                                 "--model",
                                 "toy",
                                 "--spacing",
                                 "2",
                                 "-o",
                                 output,
                                 "--backend",
                                 name_of(GetParam())};
  std::vector<char*> argv;
  argv.reserve(words.size());
  for (std::string& word : words) argv.push_back(word.data());
  cli::run(static_cast<int>(argv.size()), argv.data());
  engine_.open({output});
  EXPECT_EQ(engine_.document().map()->model, "toy (dielectric 20)");
  expect_values(*engine_.document().map(), [](const Vec3d& at) { return toy_ion(length(at)); });
}

}  // namespace

}  // namespace molvolt
