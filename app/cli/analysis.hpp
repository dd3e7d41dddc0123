#pragma once

#include "app/cli/common.hpp"
#include "engine/output/exports.hpp"
#include "engine/pipeline/analysis_pipeline.hpp"

namespace molvolt::cli {

// What the window would compute for these options, with no window.
class Analysis {
 public:
  // Unless `needs_map`, the grid is summed only where the picture or the study shows it.
  Analysis(const Options& options, bool needs_map, const std::function<GridBudget(Devices&)>& budget = {});

  Document document;
  ComputeContext context;
  Setup setup;
  FieldTask task;
  AnalysisRequest analysis;

  const Settings& settings() const { return setup.settings; }

  const std::vector<RenderData>& compute() {
    return compute(settings().playback.frame, settings().pose, settings().pose_cell);
  }
  const std::vector<RenderData>& compute(Index frame, const Atoms& moved = nullptr,
                                         const std::optional<Cell>& moved_cell = std::nullopt,
                                         const AnalysisPipeline::RunStep& moment = {});
  Method method_for_map();  // of the atoms as placed
  AnalysisPipeline& pipeline() { return pipeline_; }
  RenderDataMaker& maker(int side) { return pipeline_.maker(side, analysis); }
  ExportSource source();                // of what was last computed
  Json with_method(Json report) const;  // and its error, if a map was summed

 private:
  AnalysisPipeline pipeline_;
  Grid shown_grid_;
  bool is_whole_ = false;
  std::vector<RenderData> frames_;
};

Json to_json(const Table& table);  // a list of objects, with the columns' names as keys

// Prints the table, or writes it if there is a path.
void deliver(const Table& table, const std::filesystem::path& path);

}  // namespace molvolt::cli
