#include "compute/core/point_charges.hpp"
#include "compute/field/field.hpp"
#include "tests/support.hpp"

namespace molvolt {
namespace {

// Each solver's task, on a grid of more than one piece.
class Solvers : public OnEachDevice {
 protected:
  std::vector<FieldTask> tasks() {
    const Grid grid{{130, 256, points_in_piece(device()) / 128 / 256}, {-8, -8, -8}, {0.125, 0.0625, 0.125}};
    const FieldTask direct{grid, {.model = Model::vacuum}, with_defaults(device().fastest_kernel())};
    std::vector tasks(4, direct);
    tasks[1].method.method = Method::multilevel;
    tasks[2].whole_box = true;
    Map file{grid, std::vector<float>(grid.points())};
    for (Index at = 0; at < grid.points(); ++at) file.values[at] = static_cast<float>(100 + grid.point(at).x);
    tasks[3].file_map = std::make_shared<const Map>(std::move(file));
    return tasks;
  }

  Structure ion_{.atoms = {{.charge = 1, .radius = 1.5}},
                 .positions = {{0, 0, 0}},
                 .cell = Cell{{40, 0, 0}, {0, 40, 0}, {0, 0, 40}}};
};
ON_EACH_DEVICE(Solvers);

TEST_P(Solvers, EachCanBeCancelledAndPreviewed) {
  Field field(device(), ion_, centred_charges(ion_));
  field.radii(RadiusSet::file);
  EXPECT_THAT(field.charges().radii().download(), testing::ElementsAre(1.5));
  for (const FieldTask& task : tasks()) {
    double done = -1;
    EXPECT_FALSE(field.solve(task, {[&](double share) { return (done = share) < 0; }, 0}));
    EXPECT_TRUE(done > 0 && done < 1) << done;

    // The last point is in the last piece, and a preview has it too.
    const auto last_value = [&](const FieldTask& solved, const Pacing& pacing) {
      EXPECT_TRUE(field.solve(solved, pacing));
      return field.map().download().back();
    };
    const float whole = last_value(task, {});
    EXPECT_NEAR(last_value(task, {.piece_seconds = 0.01}) / whole, 1, 1e-5);
    const FieldTask preview = field.preview_of(task, 8);
    EXPECT_LT(preview.grid.points(), task.grid.points() / 300);
    EXPECT_NEAR(last_value(preview, {}) / whole, 1, 1e-3);
  }
}

}  // namespace

}  // namespace molvolt
