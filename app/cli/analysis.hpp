#pragma once

#include "app/cli/common.hpp"
#include "app/output/exports.hpp"
#include "compute/engine/studio.hpp"

namespace molvolt::cli {

// What the window would compute for these options, with no window.
class Analysis {
 public:
  // Unless `needs_map`, the grid is summed only where the picture or the study shows it.
  Analysis(const Options& options, bool needs_map, const std::function<GridBudget(Devices&)>& budget = {});

  Document document;
  Machine machine;
  Setup setup;
  SumTask task;
  Study study;

  const Settings& settings() const { return setup.settings; }

  const std::vector<Frame>& compute() { return compute(settings().film.frame, settings().pose, settings().pose_cell); }
  const std::vector<Frame>& compute(Index frame, const Atoms& moved = nullptr,
                                    const std::optional<Cell>& moved_cell = std::nullopt,
                                    const Studio::Moment& moment = {});
  Method method_for_map();  // of the atoms as placed
  Studio& studio() { return studio_; }
  FrameMaker& maker(int side) { return studio_.maker(side, study); }
  Exhibit exhibit();                    // of what was last computed
  Json with_method(Json report) const;  // and its error, if a map was summed

 private:
  Studio studio_;
  Grid shown_grid_;
  bool is_whole_ = false;
  std::vector<Frame> frames_;
};

Json to_json(const Table& table);  // a list of objects, with the columns' names as keys

// Prints the table, or writes it if there is a path.
void deliver(const Table& table, const std::filesystem::path& path);

}  // namespace molvolt::cli
